package dev.schemahold.simulation;

import dev.schemahold.engine.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The threads and the time of every process, on one thread. The dice say which task runs next, and when time passes. */
final class Tasks extends Clock {
    private static final Instant START = Instant.parse("2026-09-29T12:00:00Z");
    private static final Duration TICK = Duration.ofMillis(250);

    private final Dice dice;
    private final List<Task> queued = new ArrayList<>();
    private final List<Task> timers = new ArrayList<>();
    private Duration elapsed = Duration.ofHours(1);
    private int depth;

    /** Unwinds the tasks of a process that was killed. No engine catches it. */
    static final class Killed extends Error {
        Killed() {
            super(null, null, false, false);
        }
    }

    /** A loop is always ready to run, so time does not wait for one. */
    private record Task(Threads owner, boolean loops, Runnable work) {}

    Tasks(Dice dice) {
        this.dice = dice;
    }

    /** How many tasks are under way, each paused within a call of the one before. */
    int depth() {
        return depth;
    }

    /** Runs a task or lets a moment pass. */
    void step() {
        step(owner -> true);
    }

    void step(Predicate<Threads> among) {
        if (dice.oneIn(isIdle(among) ? 4 : 30) || !runOne(among)) {
            tick();
        }
    }

    private boolean isIdle(Predicate<Threads> among) {
        return queued.stream().noneMatch(task -> !task.loops() && among.test(task.owner()));
    }

    private void tick() {
        elapsed = elapsed.plus(TICK);
        List.copyOf(timers).forEach(timer -> timer.work().run());
    }

    /** Returns false when there is none. */
    boolean runOne(Predicate<Threads> among) {
        Optional<Task> next = dice.any(queued.stream().filter(task -> among.test(task.owner())));
        next.ifPresent(task -> {
            queued.remove(task);
            depth++;
            try {
                task.work().run();
            } catch (Killed killed) {
                task.owner().kill();
            } finally {
                depth--;
            }
        });
        return next.isPresent();
    }

    void runFor(Duration time) {
        Duration until = elapsed.plus(time);
        while (elapsed.compareTo(until) < 0) {
            step();
        }
    }

    @Override
    public Instant instant() {
        return START.plus(elapsed);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("It is always in UTC");
    }

    /** Those of one process. */
    final class Threads implements Scheduler {
        private boolean dead;

        boolean dead() {
            return dead;
        }

        void kill() {
            dead = true;
            queued.removeIf(task -> task.owner() == this);
            stopTimers();
        }

        void stopTimers() {
            timers.removeIf(task -> task.owner() == this);
        }

        private void add(boolean loops, Runnable work) {
            if (!dead) {
                queued.add(new Task(this, loops, work));
            }
        }

        @Override
        public long nanoTime() {
            return elapsed.toNanos();
        }

        @Override
        public ExecutorService newPool(String name) {
            return new Pool(this);
        }

        @Override
        public Runnable every(Duration period, Runnable task) {
            Task timer = new Task(this, true, () -> {
                if (elapsed.toNanos() % period.toNanos() < TICK.toNanos()) {
                    task.run();
                }
            });
            timers.add(timer);
            return () -> timers.remove(timer);
        }

        @Override
        public void loop(String name, BooleanSupplier step) {
            add(true, () -> {
                if (step.getAsBoolean()) {
                    loop(name, step);
                }
            });
        }

        /** The process's other threads go on meanwhile. One that is paused beneath this one has not answered in time. */
        @Override
        public boolean await(CountDownLatch latch, Duration most) {
            for (int turn = 0; turn < 100 && latch.getCount() > 0; turn++) {
                runOne(this::equals);
            }
            return latch.getCount() == 0;
        }
    }

    private static final class Pool extends AbstractExecutorService {
        private final Threads owner;
        private boolean shutDown;

        Pool(Threads owner) {
            this.owner = owner;
        }

        @Override
        public void execute(Runnable task) {
            owner.add(false, task);
        }

        @Override
        public void shutdown() {
            shutDown = true;
        }

        @Override
        public List<Runnable> shutdownNow() {
            shutdown();
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return shutDown;
        }

        @Override
        public boolean isTerminated() {
            return shutDown;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return shutDown;
        }
    }
}
