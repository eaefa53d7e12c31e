package dev.schemahold.engine;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;

/** The engine's threads and its elapsed time. A simulation brings its own, and runs everything on one thread. */
public interface Scheduler {

    /** Real threads and real time. */
    Scheduler SYSTEM = new ThreadScheduler();

    /** Like {@link System#nanoTime}. Pauses and retries go by this, and schedules by the engine's clock. */
    long nanoTime();

    ExecutorService newPool(String name);

    /** Runs a task once in each period, until the result is run. */
    Runnable every(Duration period, Runnable task);

    /** Runs a step again and again until it returns false. It may block, so it has a thread to itself. */
    void loop(String name, BooleanSupplier step);

    /** Says whether the latch opened in time. */
    boolean await(CountDownLatch latch, Duration most);
}
