package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.catalog.Catalog;
import dev.schemahold.engine.catalog.CatalogDiff;
import dev.schemahold.engine.catalog.PendingRenames;
import dev.schemahold.engine.catalog.TableUpdate;
import dev.schemahold.engine.catalog.UnknownNames;
import dev.schemahold.engine.ingest.LogCapture;
import dev.schemahold.engine.ingest.SourceFailure;
import dev.schemahold.engine.job.Markers;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.retry.Backoff;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.StoredStatus;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.Observation;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.source.Unlogged;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A schema check: looks at both catalogs, and has every table planned. */
final class SchemaChecker {
    private final StateCache cache;
    private final @Nullable DatabaseClient source;
    private final DatabaseClient destination;
    private final PipelineHolds holds;
    private final LogCapture logCapture;
    private final Backoff backoff;
    /** For each table, what the last routine check had it planned with. */
    private final Map<String, Routine> routines = new HashMap<>();

    private record Routine(TrackedTable tracked, TableState state, Observation seen, Instant at) {}

    private @Nullable CatalogDiff diff;
    private @Nullable String destinationInstance;
    private boolean reachable;
    private PendingRenames renames = new PendingRenames();
    private boolean awaitsRenames;

    /** The check whose answer comes after all of those renames. */
    private long renamesDeliveredAt;

    SchemaChecker(
            StateCache cache,
            @Nullable DatabaseClient source,
            DatabaseClient destination,
            PipelineHolds holds,
            LogCapture logCapture) {
        this.cache = cache;
        backoff = new Backoff(cache.term().scheduler());
        this.source = source;
        this.destination = destination;
        this.holds = holds;
        this.logCapture = logCapture;
    }

    Backoff backoff() {
        return backoff;
    }

    /** The last comparison with the source's catalog; null before the first. */
    @Nullable
    CatalogDiff diff() {
        return diff;
    }

    /** Whether the log has delivered the renames that the last check had to wait for, so that another would find more. */
    boolean isOutdated() {
        return awaitsRenames && cache.checks().answered(renamesDeliveredAt);
    }

    /** Whether the source may be read: it answered the last check, and is the one that the flow knows. */
    boolean readable() {
        return reachable && !holds.stopsReading();
    }

    /**
     * Returns whether it got as far as the catalog.
     *
     * @param routine whether only the clock asked for it, so that a table which is as it was needs no plan
     */
    boolean run(boolean routine) {
        inspect(routine);
        boolean answered = askSource();
        if (diff == null) {
            followSettings();
        }
        return answered;
    }

    /** Tables deliver what is queued while the catalog cannot be read, so masks and exclusions must hold without it. */
    private void followSettings() {
        cache.write(
                cache.tables().stream()
                        .filter(table -> table.stream() != null)
                        .map(table -> TableUpdate.under(table.tracked(), requireNonNull(table.stream())))
                        .toList(),
                cache.capture());
        StoredFlow stored = cache.stored(StoredStatus.NONE);
        stall(UnknownNames.stalls(cache.term().settings().source(), stored.tracked(), stored.acceptedSchemas()));
    }

    private void stall(Map<String, Problem> stalls) {
        for (Table table : cache.tables()) {
            if (!Objects.equals(stalls.get(table.id()), table.stall())) {
                cache.apply(table.id(), new TableEvent.Stalled(stalls.get(table.id())));
            }
        }
    }

    private boolean askSource() {
        try {
            reachable = false;
            String identity = source == null ? null : SourceFailure.guard(source::identity);
            holds.compareServer(identity != null && isOtherServer(identity));
            if (!holds.stopsReading()) {
                CatalogDiff now = diff(identity);
                reachable = true;
                logCapture.arrange(now);
            }
            backoff.succeed();
            return true;
        } catch (SourceFailure failure) {
            if (failure.problem().reason() == Reason.LOG_LOST) {
                holds.logLost(failure.problem());
                backoff.succeed();
                return true;
            }
            backoff.fail(failure.problem().about("the source"));
            return false;
        }
    }

    private boolean isOtherServer(String identity) {
        return SourceFailure.guard(() -> cache.stored(StoredStatus.NONE)
                .isOtherServer(requireNonNull(source).source(), identity));
    }

    private void inspect(boolean routine) {
        boolean looks = !routine || !destination.sink().isBilled();
        Map<String, TableName> names = new HashMap<>();
        Map<TableName, ObservedTable> found = new HashMap<>();
        for (Table table : cache.tables()) {
            Observation seen = table.phase().seen();
            TableName name = seen == null ? table.state().accepted().table() : seen.name();
            if (name != null && table.active()) {
                if (looks || seen != null) {
                    names.put(table.id(), name);
                }
                if (!looks && seen != null && seen.table() != null) {
                    found.put(name, seen.table());
                }
            } else if (table.active() || table.tracked().detached()) {
                cache.apply(table.id(), new TableEvent.PlanOutdated(null));
            }
        }
        if (looks && !names.isEmpty()) {
            found.putAll(destination.sink().inspect(Set.copyOf(names.values())));
        }
        if (!routine && cache.term().staged()) {
            Markers.outOfStep(
                            cache.term(),
                            cache.tables().stream()
                                    .filter(table -> table.phase() instanceof Phase.Planned
                                            || table.phase() instanceof Phase.Unplanned)
                                    .toList())
                    .forEach(table -> cache.apply(table.id(), new TableEvent.RolledBack()));
        }
        Instant now = cache.term().now();
        names.forEach((id, name) -> {
            Observation seen = new Observation(name, found.get(name));
            if (!routine || mayDiffer(cache.table(id), seen, now)) {
                cache.apply(id, new TableEvent.PlanOutdated(seen));
            }
        });
    }

    /** False when the last routine check's plan had just this to go by, and nothing falls due with time. */
    private boolean mayDiffer(Table table, Observation seen, Instant now) {
        Routine last = routines.get(table.id());
        if (last != null
                && !table.unplanned()
                && seen.equals(
                        table.phase() instanceof Phase.Backfilling
                                ? last.seen()
                                : table.phase().seen())
                && last.tracked().equals(table.tracked())
                && last.state().equals(table.state())
                && !ages(table.state(), last.at(), now)) {
            return false;
        }
        routines.put(table.id(), new Routine(table.tracked(), table.state(), seen, now));
        return true;
    }

    /**
     * Whether a plan could find something that neither catalog shows. A table that is not taken over yet may have been emptied,
     * which a staged sink is asked only at a sync, as each query may be billed.
     */
    private boolean ages(TableState state, Instant since, Instant now) {
        AcceptedSchema accepted = state.accepted();
        if (!accepted.established() && cache.term().staged()) {
            return state.holds().stream().anyMatch(hold -> hold.expired(now));
        }
        return accepted.missingSince() != null
                || accepted.mappings().stream().anyMatch(mapping -> mapping.missingSince() != null)
                || state.holds().stream()
                        .anyMatch(hold -> !accepted.established()
                                || hold.expired(now)
                                || since.plus(Hold.ESTIMATES_LAST).isBefore(now));
    }

    private CatalogDiff diff(@Nullable String identity) {
        LeaseTerm term = cache.term();
        SourceSettings settings = term.settings().source();
        if (destinationInstance == null) {
            destinationInstance = destination.instance();
        }
        term.sameDatabase(source != null
                && destinationInstance.equals(SourceFailure.guard(source::instance))
                && !SourceFailure.guard(() -> requireNonNull(source).isIndependentOf(destination)));
        cache.prune();
        routines.keySet().removeIf(id -> !cache.has(id));
        Capture capture = cache.capture();
        StoredFlow stored = cache.stored(StoredStatus.NONE);
        List<TrackedTable> known = stored.tracked();
        Set<TableName> own = term.sameDatabase() ? stored.delivered() : Set.of();
        DatabaseClient store = source;
        CatalogDiff now = store == null
                ? new CatalogDiff(
                        settings,
                        capture,
                        stored.tables(),
                        Catalog.declared(settings, known, term.dialect()),
                        (before, after) -> Unlogged.NOTHING)
                : SourceFailure.guard(() -> new CatalogDiff(
                        settings,
                        capture,
                        stored.tables(),
                        catalog(store.source(), known, own),
                        store.source()::compare));
        cache.write(
                now.updates(),
                new Capture(
                        identity, false, capture.name(), capture.position(), settings.streamNames(), now.excluded()));
        stall(now.stalls(cache.stored(StoredStatus.NONE).acceptedSchemas()));
        diff = now;
        return now;
    }

    private Catalog catalog(Source from, List<TrackedTable> known, Set<TableName> own) {
        SourceSettings settings = cache.term().settings().source();
        if (cache.checks().answered(renamesDeliveredAt)) {
            renames = new PendingRenames();
        }
        renamesDeliveredAt = cache.checks().asked() + 1;
        Catalog catalog = renames.leaveOut(
                Catalog.read(from, settings, cache.capture(), known, own), from, settings, cache.capture(), known);
        awaitsRenames = !catalog.renamed().isEmpty();
        return catalog;
    }
}
