package dev.schemahold.engine.runtime;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Someone who waits for the flow to catch up: in this process, or by a request in the state store. */
final class SyncWaiter {
    final CompletableFuture<FlowReport> future = new CompletableFuture<>();

    /** What is still to be queued for it. */
    @Nullable
    Resync resync;

    /** The id of the table that was asked to be read again. */
    @Nullable
    String table;

    /** The id of the stored request that stands for it. */
    @Nullable
    String syncRequest;

    /** The check that it waits for. */
    long token;

    @Nullable
    Problem problem;

    SyncWaiter(@Nullable Resync resync) {
        this.resync = resync;
    }

    void answer(FlowReport report) {
        if (problem == null) {
            future.complete(report);
        } else {
            future.completeExceptionally(new Failure(problem));
        }
    }
}
