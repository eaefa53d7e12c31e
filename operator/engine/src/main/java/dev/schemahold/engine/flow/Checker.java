package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.records.Capture;
import dev.schemahold.engine.records.Status;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.shared.Backoff;
import dev.schemahold.engine.table.Context;
import dev.schemahold.engine.table.Delivery;
import dev.schemahold.engine.track.Catalog;
import dev.schemahold.engine.track.Survey;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.Unlogged;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A schema check: looks at both catalogs, and has every table reviewed. */
final class Checker {
    private final Books books;
    private final @Nullable DatabaseClient source;
    private final DatabaseClient destination;
    private final PipelineHolds holds;
    private final Capturing capturing;
    private final Backoff backoff;
    private @Nullable Survey survey;
    private @Nullable String destinationInstance;
    private boolean reachable;

    Checker(
            Books books,
            @Nullable DatabaseClient source,
            DatabaseClient destination,
            PipelineHolds holds,
            Capturing capturing) {
        this.books = books;
        backoff = new Backoff(books.context.scheduler());
        this.source = source;
        this.destination = destination;
        this.holds = holds;
        this.capturing = capturing;
    }

    Backoff backoff() {
        return backoff;
    }

    /** The last comparison with the source's catalog; null before the first. */
    @Nullable
    Survey survey() {
        return survey;
    }

    /** Whether the source may be read: it answered the last check, and is the one that the flow knows. */
    boolean readable() {
        return reachable && !holds.stopsReading();
    }

    /**
     * Returns whether it got as far as the catalog.
     *
     * @param routine whether only the clock asked for it, so that a table which is as it was needs no review
     */
    boolean run(boolean routine) {
        inspect(routine);
        try {
            reachable = false;
            String identity = source == null ? null : SourceFailure.guard(source::identity);
            holds.compareServer(identity != null && isStranger(identity));
            if (!holds.stopsReading()) {
                Survey now = survey(identity);
                reachable = true;
                capturing.arrange(now);
            }
            backoff.succeed();
            return true;
        } catch (SourceFailure failure) {
            if (failure.problem().reason() == Reason.LOG_LOST) {
                holds.logLost(failure.problem());
                return true;
            }
            backoff.fail(failure.problem().about("the source"));
            return false;
        }
    }

    private boolean isStranger(String identity) {
        return SourceFailure.guard(() ->
                books.stored(Status.NONE).isStranger(requireNonNull(source).source(), identity));
    }

    private void inspect(boolean routine) {
        Map<Table, TableName> names = new HashMap<>();
        for (Table table : books.tables()) {
            Delivery.Sighting seen = table.delivery().sighting();
            TableName name = seen == null ? table.state().contract().table() : seen.name();
            if (name != null && table.active()) {
                names.put(table, name);
            }
            table.retired = false;
        }
        Map<TableName, ObservedTable> found =
                names.isEmpty() ? Map.of() : destination.sink().inspect(Set.copyOf(names.values()));
        Instant now = books.context.clock().instant();
        BiConsumer<Table, Delivery.Sighting> review =
                routine ? (table, seen) -> table.recheck(seen, now) : Table::review;
        names.forEach((table, name) -> review.accept(table, new Delivery.Sighting(name, found.get(name))));
    }

    private Survey survey(@Nullable String identity) {
        Context context = books.context;
        SourceSettings settings = context.settings().source();
        if (destinationInstance == null) {
            destinationInstance = destination.instance();
        }
        context.sameDatabase(source != null
                && destinationInstance.equals(SourceFailure.guard(source::instance))
                && !SourceFailure.guard(() -> requireNonNull(source).isIndependentOf(destination)));
        books.prune();
        Capture capture = books.capture();
        List<Tracked> known = books.tables().stream().map(Table::tracked).toList();
        Set<TableName> own = context.sameDatabase() ? books.stored(Status.NONE).delivered() : Set.of();
        DatabaseClient store = source;
        Survey now = store == null
                ? new Survey(
                        settings,
                        capture,
                        known,
                        Catalog.declared(settings, known, context.dialect()),
                        (before, after) -> Unlogged.NOTHING)
                : SourceFailure.guard(() -> new Survey(
                        settings,
                        capture,
                        known,
                        Catalog.read(store.source(), settings, capture, known, own),
                        store.source()::compare));
        books.write(
                now.updates(),
                new Capture(
                        identity, false, capture.name(), capture.position(), settings.streamNames(), now.excluded()));
        Map<String, Problem> stalls = now.stalls(books.stored(Status.NONE).contracts());
        books.tables().forEach(table -> table.stall = stalls.get(table.tracked().id()));
        survey = now;
        return now;
    }
}
