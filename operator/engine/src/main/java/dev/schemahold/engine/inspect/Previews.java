package dev.schemahold.engine.inspect;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.plan.NameUse;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.type.UserType;
import dev.schemahold.engine.catalog.Catalog;
import dev.schemahold.engine.catalog.SourceGap;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.object.ObjectPreview;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.table.SinkView;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.Unlogged;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets a {@link Preview} against real databases, or against snapshots of a source's catalog. */
public final class Previews {
    private Previews() {}

    public static PlanReport live(
            StateClient client, DatabaseClient destination, @Nullable DatabaseClient source, Instant now) {
        FlowSettings settings = client.resolvedSettings();
        StoredFlow stored = client.load();

        Optional<PlanReport.PlannedHold> stop =
                stopped(stored, source != null && stored.isOtherServer(source.source(), source.identity()), settings);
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
            return new PlanReport(List.of(), List.of(gap(Change.Kind.LOG_LOST, settings)), List.of());
        }
        BiFunction<SourceTable, SourceTable, Unlogged> compare =
                source == null ? Previews::nothing : source.source()::compare;
        ObjectListing carried = source == null || settings.destination().carry().isEmpty()
                ? ObjectListing.NONE
                : source.source()
                        .objects(
                                catalog.tables().stream().map(SourceTable::name).collect(toSet()));
        ObjectPreview objects = new ObjectPreview(
                settings,
                client.dialect(),
                client.sink().objects(),
                client.read(FlowRecords::objects, ObjectLedger.EMPTY),
                carried);
        PlanReport plan = new Preview(
                        settings, now, stored, catalog, compare, client.sinkView(same), client.dialect(), objects)
                .report(stored.flow().holds());
        return source == null ? plan : LogPreview.add(plan, settings.source(), source, stored, catalog);
    }

    /** The hold under which a sync would read nothing. */
    private static Optional<PlanReport.PlannedHold> stopped(StoredFlow stored, boolean moved, FlowSettings settings) {
        Change change = Change.ofTable(moved ? Change.Kind.SERVER_CHANGED : Change.Kind.LOG_LOST, null, null);
        return stored.flow().holds().stream()
                .filter(hold -> hold.undecided() && hold.finding().changes().equals(List.of(change)))
                .map(hold -> PlanReport.PlannedHold.of(hold.name(), hold.finding(), hold.options()))
                .findFirst()
                .or(() -> moved ? Optional.of(gap(change.kind(), settings)) : Optional.empty());
    }

    private static PlanReport.PlannedHold gap(Change.Kind kind, FlowSettings settings) {
        List<Option> options = SourceGap.options(settings.source());
        return PlanReport.PlannedHold.of(null, SourceGap.finding(kind, "", options), options);
    }

    /** Supposes a destination that is in step with {@code before} under the old settings. */
    public static PlanReport against(
            FlowSettings old, FlowSettings settings, List<SourceTable> before, List<SourceTable> after) {
        ObjectPreview objects = new ObjectPreview(
                old,
                Connectors.dialect(old),
                ObjectPreview.imagined(ObjectListing.NONE),
                ObjectLedger.EMPTY,
                ObjectListing.NONE);
        Preview first = imagine(old, StoredFlow.NOTHING, before, Map.of(), objects);
        first.report(List.of());
        PlanReport plan = imagine(
                        settings,
                        first.stored(),
                        SnapshotIds.align(before, after),
                        first.results(),
                        objects.then(settings))
                .report(List.of());
        return OfflineWarnings.addTo(plan, settings);
    }

    /** Nothing but this pipeline is imagined, in a sink whose tables are empty. */
    private static Preview imagine(
            FlowSettings settings,
            StoredFlow stored,
            List<SourceTable> tables,
            Map<TableName, ObservedTable> sink,
            ObjectPreview objects) {
        Dialect dialect = Connectors.dialect(settings);
        Catalog catalog = settings.source().endpoint() == null
                ? Catalog.declared(settings.source(), stored.tracked(), dialect)
                : new Catalog(tables, Map.of());
        SinkView view = new SinkView(
                sink::get,
                question -> false,
                (tracked, name) -> Optional.empty(),
                name -> NameUse.TAKEN,
                wanted -> types(wanted, sink.values()),
                false);
        return new Preview(settings, Instant.now(), stored, catalog, Previews::nothing, view, dialect, objects);
    }

    /** An imagined sink has its tables' types, and every extension. */
    private static Map<TableName, ObservedType> types(List<UserType> wanted, Collection<ObservedTable> tables) {
        return Stream.concat(
                        tables.stream().flatMap(table -> table.userTypes().stream()),
                        wanted.stream().filter(type -> type.definition() instanceof UserType.Installed))
                .collect(Collectors.toMap(UserType::name, ObservedType::owned, (first, second) -> first));
    }

    private static Unlogged nothing(SourceTable before, SourceTable after) {
        return Unlogged.NOTHING;
    }
}
