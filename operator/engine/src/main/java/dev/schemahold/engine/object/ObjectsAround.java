package dev.schemahold.engine.object;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.object.NearbyObjects;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.object.PlacedTable;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.spi.sink.SinkObjects;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the destination which objects a change of one table may meet, in the same way for a sync and for a preview.
 *
 * @param listings gives the objects around a table
 * @param observed gives a table as the destination has it
 * @param tables gives the flow's table that has a name in the destination
 */
record ObjectsAround(
        FlowSettings settings,
        SinkObjects sink,
        ObjectLedger ledger,
        boolean sameDatabase,
        Function<TableName, ObjectListing> listings,
        Function<TableName, @Nullable ObservedTable> observed,
        Function<TableName, StoredFlow.@Nullable Table> tables) {

    PlanInput addTo(PlanInput in, TrackedTable tracked) {
        Dialect dialect = in.settings().dialect();
        ObservedTable table = in.observed();
        // A lake or a warehouse has only comments, which are in nothing's way.
        if (table == null
                || ledger.records().isEmpty()
                || dialect.objects().name().isEmpty()) {
            return in;
        }
        ObjectListing listing = listings.apply(table.name());
        List<SchemaObject> near = NearbyObjects.of(table.name(), listing);
        Map<ObjectName, ObjectRecord> records = new HashMap<>(ledger.byName());
        records.keySet().retainAll(near.stream().map(SchemaObject::name).collect(toSet()));
        if (records.isEmpty()) {
            return in;
        }
        List<PlacedTable> others = near.stream()
                .filter(object -> records.containsKey(object.name()))
                .flatMap(object -> Stream.concat(Stream.of(object.name()), object.uses().stream()))
                .map(ObjectName::table)
                .distinct()
                .filter(name -> !name.equals(table.name()))
                .flatMap(name -> place(name).stream())
                .toList();
        ObjectListing source = in.settings().objects().source();
        NearbyObjects.Context context = new NearbyObjects.Context(
                settings,
                dialect,
                tracked.id(),
                tracked.nameHistory(),
                others,
                source,
                ObjectPlans.surroundings(sink, source, ledger, sameDatabase));
        return in.among(new NearbyObjects(context, listing.having(near), Map.copyOf(records)));
    }

    private Optional<PlacedTable> place(TableName name) {
        StoredFlow.Table table = tables.apply(name);
        if (table == null || table.tracked().detached() || table.tracked().gone()) {
            return Optional.empty();
        }
        TrackedTable tracked = table.tracked();
        return tracked.streamIn(settings.source())
                .flatMap(stream -> Optional.ofNullable(observed.apply(name))
                        .map(found -> new PlacedTable(
                                tracked.id(),
                                stream,
                                tracked.shape(),
                                tracked.nameHistory(),
                                table.state().accepted(),
                                found,
                                PlacedTable.State.CURRENT,
                                Set.of(),
                                false)));
    }
}
