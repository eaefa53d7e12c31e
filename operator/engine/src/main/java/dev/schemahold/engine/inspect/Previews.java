package dev.schemahold.engine.inspect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.catalog.Catalog;
import dev.schemahold.engine.catalog.SourceGap;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TableOwners;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Unlogged;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets a {@link Preview} against real databases, or against snapshots of a source's catalog. */
public final class Previews {
    private Previews() {}

    public static PlanReport live(
            StateClient client, DatabaseClient destination, @Nullable DatabaseClient source, Instant now) {
        FlowSettings settings = client.settledSettings();
        StoredFlow stored = client.load();
        boolean recorded = client.hasRecords();

        Optional<PlanReport.PlannedHold> stop =
                stopped(stored, source != null && stored.isOtherServer(source.source(), source.identity()));
        if (stop.isPresent()) {
            return new PlanReport(List.of(), List.of(stop.get()), List.of());
        }
        boolean same = source != null
                && destination.instance().equals(source.instance())
                && !source.isIndependentOf(destination);
        Catalog catalog;
        try {
            catalog = source == null
                    ? Catalog.declared(settings.source(), stored.tracked(), Connectors.dialect(settings))
                    : CatalogPreview.read(
                            source.source(), settings.source(), stored, same ? stored.delivered() : Set.of());
        } catch (Failure failure) {
            if (failure.reason() != Reason.LOG_LOST) {
                throw failure;
            }
            return new PlanReport(List.of(), List.of(gap(Change.Kind.LOG_LOST)), List.of());
        }
        Preview.Site site = new Live(client, recorded, same);
        PlanReport plan = new Preview(
                        settings,
                        now,
                        stored,
                        catalog,
                        source == null ? Previews::nothing : source.source()::compare,
                        site)
                .report(stored.flow().holds());
        return source == null ? plan : LogPreview.add(plan, settings.source(), source, stored, catalog);
    }

    /** The hold under which a sync would read nothing. */
    private static Optional<PlanReport.PlannedHold> stopped(StoredFlow stored, boolean moved) {
        Change change = Change.ofTable(moved ? Change.Kind.SERVER_CHANGED : Change.Kind.LOG_LOST, null, null);
        return stored.flow().holds().stream()
                .filter(hold -> hold.undecided() && hold.finding().changes().equals(List.of(change)))
                .map(hold -> new PlanReport.PlannedHold(
                        hold.name(),
                        Scope.PIPELINE,
                        List.of(change),
                        hold.finding().message(),
                        hold.options()))
                .findFirst()
                .or(() -> moved ? Optional.of(gap(change.kind())) : Optional.empty());
    }

    private static PlanReport.PlannedHold gap(Change.Kind kind) {
        Change change = Change.ofTable(kind, null, null);
        return new PlanReport.PlannedHold(null, Scope.PIPELINE, List.of(change), change.describe(), SourceGap.OPTIONS);
    }

    /** Supposes a destination that is in step with {@code before} under the old settings. */
    public static PlanReport against(
            FlowSettings old, FlowSettings settings, List<SourceTable> before, List<SourceTable> after) {
        Instant now = Clock.systemUTC().instant();
        Preview first = new Preview(
                old,
                now,
                StoredFlow.NOTHING,
                catalog(old, StoredFlow.NOTHING, before),
                Previews::nothing,
                new Imagined(Map.of()));
        StoredFlow stored = first.stored();
        return new Preview(
                        settings,
                        now,
                        stored,
                        catalog(settings, stored, SnapshotIds.align(before, after)),
                        Previews::nothing,
                        new Imagined(first.results()))
                .report(List.of());
    }

    private static Catalog catalog(FlowSettings settings, StoredFlow stored, List<SourceTable> tables) {
        return settings.source().endpoint() == null
                ? Catalog.declared(settings.source(), stored.tracked(), Connectors.dialect(settings))
                : new Catalog(tables, Map.of());
    }

    private static Unlogged nothing(SourceTable before, SourceTable after) {
        return Unlogged.NOTHING;
    }

    /**
     * The destination itself.
     *
     * @param recorded whether it has records, and with them owners of tables
     */
    private record Live(StateClient client, boolean recorded, boolean isSource) implements Preview.Site {
        @Override
        public @Nullable ObservedTable table(TableName name) {
            return client.sink().inspect(List.of(name)).get(name);
        }

        @Override
        public boolean hasRows(ObservedTable table) {
            return client.readSink(tx -> PlanInputs.hasRows(tx, table));
        }

        @Override
        public boolean hasValues(Target columns) {
            return client.hasValues(columns);
        }

        @Override
        public void requireFree(TrackedTable tracked, TableName name) {
            if (recorded) {
                client.read(records -> TableOwners.check(records, tracked.id(), name));
            }
        }

        @Override
        public Dialect dialect(Dialect general) {
            return client.sink().dialect(general);
        }
    }

    private record Imagined(Map<TableName, ObservedTable> tables) implements Preview.Site {
        @Override
        public @Nullable ObservedTable table(TableName name) {
            return tables.get(name);
        }

        @Override
        public boolean hasRows(ObservedTable table) {
            return false;
        }

        @Override
        public boolean hasValues(Target columns) {
            return false;
        }

        @Override
        public void requireFree(TrackedTable tracked, TableName name) {
            // Nothing but this pipeline is imagined, and a preview checks its streams against each other.
        }

        @Override
        public boolean isSource() {
            return false;
        }
    }
}
