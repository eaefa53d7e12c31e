package dev.schemahold.connectors.iceberg.files;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.spi.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Runs one caller's tasks in order on another thread, a few behind it at most. None runs after one has failed. */
final class Background {

    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.daemons("iceberg"));
    private static final int MOST_BEHIND = 3;

    private final Deque<CompletableFuture<Void>> running = new ArrayDeque<>();

    void run(Runnable task) {
        await(MOST_BEHIND);
        running.add(requireNonNullElse(running.peekLast(), CompletableFuture.<Void>completedFuture(null))
                .thenRunAsync(
                        () -> {
                            Thread.currentThread().setContextClassLoader(Background.class.getClassLoader());
                            task.run();
                        },
                        THREADS));
    }

    /** Waits until at most so many are left, and throws what one of them threw. */
    void await(int left) {
        while (running.size() > left) {
            try {
                running.element().join();
            } catch (CompletionException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
            running.remove();
        }
    }

    /** Waits for them all, however they end. */
    void abandon() {
        running.forEach(task -> task.exceptionally(failure -> null).join());
        running.clear();
    }
}
