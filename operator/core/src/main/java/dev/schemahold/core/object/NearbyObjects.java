package dev.schemahold.core.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.plan.Displacement;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.TableObjects;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The destination's objects around one table, of which some are the flow's own.
 *
 * @param records those of the flow's own, by the names that they have in {@code observed}
 */
public record NearbyObjects(Context context, ObjectListing observed, Map<ObjectName, ObjectRecord> records)
        implements TableObjects {

    /**
     * What no step on the table changes.
     *
     * @param id the table's, as are {@code names}
     * @param others the flow's other tables that these objects name
     */
    public record Context(
            FlowSettings settings,
            Dialect dialect,
            String id,
            NameHistory names,
            List<PlacedTable> others,
            ObjectListing source,
            WantedObjects.Surroundings around) {}

    /** The objects that belong to the table or use it, and all that use those. */
    public static List<SchemaObject> of(TableName table, ObjectListing listing) {
        List<SchemaObject> direct = listing.objects().values().stream()
                .filter(object -> object.table().equals(table)
                        || object.uses().stream().anyMatch(used -> used.table().equals(table)))
                .toList();
        List<SchemaObject> users = new Dependents(listing)
                .of(direct.stream().map(SchemaObject::name).toList());
        return Stream.concat(direct.stream(), users.stream()).distinct().toList();
    }

    @Override
    public Way clear(ObservedTable table, List<Step> steps) {
        // Each object as the steps so far have left it, under the name that it has before them.
        Map<ObjectName, SchemaObject> supposed = new LinkedHashMap<>(observed.objects());
        Set<ObjectName> blocking = new LinkedHashSet<>();
        for (Step step : steps) {
            supposed.forEach((name, object) -> {
                if (records.containsKey(name) && Obstacles.blocks(object, table.name(), step, dialect())) {
                    blocking.add(name);
                }
            });
            supposed.values().removeIf(object -> goesWith(object, table.name(), step));
            supposed.replaceAll((name, object) -> renamed(object, table.name(), step));
        }
        List<Displacement.Drop> drops = new ArrayList<>();
        ObservedTable cleared = table;
        for (SchemaObject object : Obstacles.withUsers(blocking, observed, records.keySet())) {
            // With no table, an index is dropped by a statement that can run within a transaction.
            boolean ofColumn = object.kind().isOfColumn()
                    && !object.kind().isComment()
                    && object.table().equals(table.name());
            ObjectStep step = new ObjectStep(object, null, ofColumn ? cleared : null, false);
            drops.add(drop(object, step));
            cleared = ofColumn
                    ? dialect().after(step, cleared)
                    : object.kind() == ObjectName.Kind.VIEW ? cleared.withoutView(object.table()) : cleared;
            supposed.remove(object.name());
        }
        Map<ObjectName, ObjectRecord> left = new HashMap<>();
        supposed.forEach((name, object) ->
                Optional.ofNullable(records.get(name)).ifPresent(record -> left.put(object.name(), record)));
        return new Way(
                drops,
                cleared,
                new NearbyObjects(context, renamed(table.name(), steps).having(supposed.values()), left));
    }

    private Displacement.Drop drop(SchemaObject object, ObjectStep step) {
        ObjectRecord record = requireNonNull(records.get(object.name()));
        return new Displacement.Drop(
                record.key(),
                record.stream(),
                object.name(),
                object.kind().isComment() ? List.of() : dialect().statements(step),
                // The migration takes a longer lock than any of these.
                dialect().hazards(step).stream()
                        .filter(hazard -> hazard.code() != Hazard.Code.LOCKS_TABLE)
                        .toList(),
                object.grants().sql(),
                record.carry() == null && object.kind() == ObjectName.Kind.GENERATED
                        ? objection(object.name())
                        : object.grants().objection());
    }

    /** Nothing fills a declared generated column while it lacks its expression, and getting that back takes dropping all that uses it. */
    private @Nullable Problem objection(ObjectName name) {
        List<SchemaObject> users = new Dependents(observed).of(List.of(name.as(ObjectName.Kind.COLUMN)));
        return users.stream()
                .filter(this::isForeign)
                .findFirst()
                .map(user -> new Problem(
                        Reason.STATEMENT_FAILED,
                        "the generated column " + name.name() + " would have to be made again, and " + user.name()
                                + " uses it, which the Pipeline does not declare",
                        "Declare that in the Pipeline or drop it, and try again"))
                .or(() -> ObjectSteps.objection(users))
                .orElse(null);
    }

    private boolean isForeign(SchemaObject object) {
        return !records.containsKey(object.name()) && !object.kind().isComment();
    }

    /** It supposes that the tables have caught up, which is when {@link ObjectPlanner} gives the same statements. */
    @Override
    public List<Displacement.Remake> remakes(List<Displacement.Drop> drops, PlanInput after) {
        List<PlacedTable> tables = new ArrayList<>(context.others());
        if (after.observed() != null && !after.sourceChanges().gone()) {
            tables.add(new PlacedTable(
                    context.id(),
                    after.settings().stream(),
                    after.desired().source(),
                    context.names(),
                    after.accepted(),
                    after.observed(),
                    PlacedTable.State.CURRENT,
                    Set.of(),
                    false));
        }
        Map<ObjectName, WantedObject> wanted = new LinkedHashMap<>();
        WantedObjects.of(context.settings(), context.dialect(), tables, context.source(), context.around())
                .forEach(want -> wanted.put(want.name(), want));
        Map<String, Displacement.Drop> dropped = new HashMap<>();
        drops.forEach(drop -> dropped.put(drop.key(), drop));
        Set<ObjectName> absent = drops.stream().map(Displacement.Drop::name).collect(toCollection(HashSet::new));
        ObjectSteps steps = new ObjectSteps(dialect(), observed, tables);
        List<Displacement.Remake> remakes = new ArrayList<>();
        for (WantedObject want : WantedObject.inOrder(wanted.values())) {
            SchemaObject to = want.object();
            Displacement.Drop drop = dropped.get(want.key());
            if (to == null || drop == null || !Collections.disjoint(to.uses(), absent)) {
                continue;
            }
            List<SchemaObject> users = steps.inTheWay(to.name(), null, to);
            if (want.carry() == null
                    || (users.stream().noneMatch(this::isForeign)
                            && ObjectSteps.objection(users).isEmpty())) {
                // A declared column is not dropped until someone else's objects have gone.
                ObjectSteps.Steps made = steps.of(
                        null,
                        to,
                        drop.grants(),
                        users.stream().filter(user -> !isForeign(user)).toList(),
                        user -> again(user, wanted.get(user.name())));
                steps.suppose(made.all());
                absent.remove(to.name());
                remakes.add(new Displacement.Remake(
                        want.key(), want.stream(), to.name(), made.sql(), made.hazardsOfRemake()));
            }
        }
        return remakes;
    }

    /** One of the flow's own that is no longer wanted does not come back. */
    private @Nullable SchemaObject again(SchemaObject user, @Nullable WantedObject want) {
        if (want != null && want.object() != null) {
            return want.object();
        }
        return records.containsKey(user.name()) && (want == null || want.status() != WantedObject.Status.UNKNOWN)
                ? null
                : user;
    }

    private ObjectDialect dialect() {
        return context.dialect().objects();
    }

    /** Whether the server drops it with the step. A view that a step would break is dropped before it, or made again by it. */
    private static boolean goesWith(SchemaObject object, TableName table, Step step) {
        return step instanceof Step.DropColumn drop
                ? object.kind() != ObjectName.Kind.VIEW
                        && object.uses().contains(ObjectName.column(table, drop.column()))
                : step instanceof Step.DropTable && object.table().equals(table);
    }

    /** The listing, with the table under the name that it has after the steps. */
    private ObjectListing renamed(TableName table, List<Step> steps) {
        Map<TableName, ObjectListing.Table> tables = new HashMap<>(observed.tables());
        for (Step step : steps) {
            if (step instanceof Step.RenameTable rename && tables.containsKey(table)) {
                tables.put(rename.to(), tables.remove(table));
            }
        }
        return ObjectListing.of(observed.dialect(), tables, List.of(), List.of(), List.of());
    }

    private static SchemaObject renamed(SchemaObject object, TableName table, Step step) {
        return new SchemaObject(
                renamed(object.name(), table, step),
                object.definition(),
                object.uses().stream()
                        .map(used -> renamed(used, table, step))
                        .collect(toCollection(LinkedHashSet::new)),
                object.usable(),
                object.position(),
                object.grants());
    }

    private static ObjectName renamed(ObjectName name, TableName table, Step step) {
        if (!name.table().equals(table)) {
            return name;
        } else if (step instanceof Step.RenameTable rename) {
            return new ObjectName(name.kind(), rename.to(), name.name());
        }
        return step instanceof Step.RenameColumn rename
                        && name.kind().isOfColumn()
                        && name.name().equals(rename.from())
                ? new ObjectName(name.kind(), table, rename.to())
                : name;
    }
}
