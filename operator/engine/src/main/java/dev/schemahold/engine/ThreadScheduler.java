package dev.schemahold.engine;

import dev.schemahold.spi.Threads;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs the engine on daemon threads. */
final class ThreadScheduler implements Scheduler {

    private static final int THREADS = 8;
    private static final long IDLE_SECONDS = 30;

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public ExecutorService newPool(String name) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.daemons(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    public Runnable every(Duration period, Runnable task) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.daemons("timer"));
        ScheduledFuture<?> unused =
                timer.scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
        return timer::shutdownNow;
    }

    @Override
    public void loop(String name, BooleanSupplier step) {
        Threads.daemons(name)
                .newThread(() -> {
                    boolean more = true;
                    while (more) {
                        more = step.getAsBoolean();
                    }
                })
                .start();
    }

    @Override
    public boolean await(CountDownLatch latch, Duration most) {
        try {
            return latch.await(most.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
