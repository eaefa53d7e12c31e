package dev.schemahold.engine.report;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A hold as it is shown. Its name, stream, scope and changes never change.
 *
 * @param name a DNS label
 * @param stream null for a hold on the whole pipeline
 * @param message what happened; while it takes a decision also what is at risk and, on a second line, what to do
 * @param outcome why the last request was refused, why it waits, or how the hold ended
 * @param heldValues parked values, or for a table its queued changes
 * @param options the recommended one first; none once it is closed
 * @param request the latest request
 * @param answered the fingerprints of the requests that have been carried out or refused, the latest of each route
 */
public record HoldReport(
        String name,
        @Nullable String stream,
        Scope scope,
        List<Change> changes,
        HoldState state,
        String message,
        @Nullable String outcome,
        long heldValues,
        String plan,
        List<Option> options,
        @Nullable Request request,
        Set<String> answered,
        Instant openedAt,
        @Nullable Instant closedAt) {
    /** The SQL that an action would run; none when it is not on offer. */
    public List<String> sql(Action action) {
        return options.stream()
                .filter(option -> option.action() == action)
                .flatMap(option -> option.sql().stream())
                .toList();
    }
}
