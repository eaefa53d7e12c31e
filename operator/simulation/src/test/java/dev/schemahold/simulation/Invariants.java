package dev.schemahold.simulation;

import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.TypeChanges;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.MemoryLog;
import dev.schemahold.simulation.memory.SinkRows;
import dev.schemahold.spi.state.StateStore;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The promises that hold at every moment. They are checked after each call that changes what the sink or the state store has committed. */
final class Invariants {
    /** Anyone may write these, with or without the lease. */
    private static final Set<String> OPEN_TO_ALL = Set.of("requests", "orders", "history");

    /** In a staged sink no marker guards these, which only inform readers. */
    private static final Set<String> UNGUARDED = Set.of("stale_columns", "held_cells");

    private static final TableName MARKERS = new TableName(StateStore.SCHEMA, "markers");

    private static final Pattern POSITION = Pattern.compile(MemoryLog.POSITION + "[0-9]+");

    private final World world;
    private final SinkView view;

    /** The values of hidden columns that were stored before they were hidden and have stayed since: anywhere, and in a user's table. */
    private final Set<String> storedInClear = new HashSet<>();

    private final Set<String> deliveredInClear = new HashSet<>();

    private Map<TableName, SinkRows> checked = Map.of();
    private Map<TableName, SinkRows> checkedState = Map.of();
    private int migrations;
    private Node lastToRaiseEpoch;

    Invariants(World world, SinkView view) {
        this.world = world;
        this.view = view;
    }

    /** Call it before a column is hidden. From then on, nothing more of it may be stored. */
    void hiding(Subject table, Field field) {
        Predicate<String> its = value -> world.origins.of(value).field() == field;
        view.valuesIn(StateStore.SCHEMA).stream().filter(its).forEach(storedInClear::add);
        Set<String> delivered = view.valuesIn(Spec.SINK_SCHEMA);
        // A row that was taken out of its table comes back as it left.
        view.held(table).stream()
                .flatMap(row -> row.cells().stream())
                .filter(cell -> cell.fromTable() && cell.value() != null)
                .forEach(cell -> world.origins.findIn(cell.value(), delivered));
        delivered.stream().filter(its).forEach(value -> {
            storedInClear.add(value);
            deliveredInClear.add(value);
        });
    }

    /** Takes what a person has just done in the sink as it is. */
    void accept() {
        checked = world.sink.tables();
        checkedState = world.state.tables();
        migrations = world.sink.migrations().size();
    }

    void beforeCall(Call call) {
        if (call.name().equals("acknowledge")) {
            long durable = view.state("flows")
                    .flatMap(flow -> POSITION.matcher(flow.get("state")).results())
                    .mapToLong(position -> MemoryLog.number(position.group()))
                    .max()
                    // A flow that has given its capture up needs none of it.
                    .orElse(Long.MAX_VALUE);
            Violation.unless(
                    MemoryLog.number((String) call.arguments()[0]) <= durable,
                    () -> call.arguments()[0] + " was acknowledged, and the state store has only " + durable);
        }
    }

    void afterCall(Node caller) {
        Map<TableName, SinkRows> before = checked;
        Map<TableName, SinkRows> now = world.sink.tables();
        Map<TableName, SinkRows> stateBefore = checkedState;
        if (now == before && world.state.tables() == stateBefore) {
            return;
        }
        List<Migration> ran = List.copyOf(world.sink
                .migrations()
                .subList(migrations, world.sink.migrations().size()));
        accept();
        List<TableName> changed = changed(before, now);
        requireOneWriter(caller, changed(stateBefore, world.state.tables()));
        if (world.staged()) {
            requireMarked(caller, changed, ran);
        }
        ran.stream()
                .filter(migration -> migration.table().schema().equals(Spec.SINK_SCHEMA))
                // The shape cannot tell whether a truncate ran before a stop, and it does no harm on a table that is
                // still empty.
                .filter(migration -> !(migration.steps().equals(List.of(new Step.Truncate()))
                        && before.get(migration.table()).rows().isEmpty()))
                .forEach(this::requireApproved);
        changed.stream()
                .filter(name -> name.schema().equals(Spec.SINK_SCHEMA) && now.containsKey(name))
                .forEach(name -> requireKnownValues(world.subject(name.name()), now.get(name)));
        Set<String> delivered = view.valuesIn(Spec.SINK_SCHEMA);
        Set<String> stored = view.valuesIn(StateStore.SCHEMA);
        stored.addAll(delivered);
        requireHidden(delivered, deliveredInClear, "delivered");
        requireHidden(stored, storedInClear, "stored");
        storedInClear.retainAll(stored);
        deliveredInClear.retainAll(stored);
        world.subjects.forEach(table -> requireSinkOnlyValues(table, stored));
    }

    private static List<TableName> changed(Map<TableName, SinkRows> before, Map<TableName, SinkRows> now) {
        return Stream.concat(before.keySet().stream(), now.keySet().stream())
                .distinct()
                .filter(name -> before.get(name) != now.get(name))
                .toList();
    }

    /** A staged sink's rows change only together with a marker. That is all that keeps out a writer which was replaced. */
    private void requireMarked(Node caller, List<TableName> changed, List<Migration> ran) {
        boolean ownDdl = !ran.isEmpty()
                && (!world.sink.dialect().undoesDdl()
                        || ran.get(0).table().schema().equals(StateStore.SCHEMA));
        Violation.unless(
                ownDdl
                        || changed.contains(MARKERS)
                        || changed.stream().allMatch(name -> UNGUARDED.contains(name.name())),
                () -> caller.name + " changed " + changed + " and moved no marker");
    }

    private void requireOneWriter(Node caller, List<TableName> changed) {
        if (changed.contains(new TableName(StateStore.SCHEMA, "leases"))
                && view.state("leases").findAny().isPresent()) {
            lastToRaiseEpoch = caller;
        }
        Violation.unless(
                lastToRaiseEpoch == null
                        || caller == lastToRaiseEpoch
                        || changed.stream().allMatch(name -> OPEN_TO_ALL.contains(name.name())),
                () -> caller.name + " changed " + changed + " after " + lastToRaiseEpoch.name + " had taken over");
    }

    private void requireApproved(Migration migration) {
        Subject table = world.subject(migration.table().name());
        // Requests that run together were each shown by itself: with the names that the columns had, or a spare one for
        // a name in use.
        UnaryOperator<String> asShown = sql -> sql;
        for (int i = 0; i < migration.steps().size(); i++) {
            String sql = migration.sql().get(i);
            Step step = migration.steps().get(i);
            Violation.unless(
                    table.allowed.sql.remove(sql)
                            || table.allowed.sql.remove(asShown.apply(sql))
                            || (i > 0
                                    && step instanceof Step.AddColumn
                                    && table.allowed.sql.remove(sql.replaceFirst(",", "_2,")))
                            || table.allowed.resyncing
                            || needsNoPerson(table, step),
                    () -> "nobody approved this, or it has run before: " + sql + view.describe(table));
            if (step instanceof Step.RenameColumn rename) {
                UnaryOperator<String> earlier = asShown;
                asShown =
                        later -> earlier.apply(later.replaceAll("=" + rename.to() + "(?![0-9])", "=" + rename.from()));
            }
        }
    }

    private boolean needsNoPerson(Subject table, Step step) {
        StreamSpec stream = table.stream;
        if (step instanceof Step.AddColumn add) {
            // The Pipeline itself asks for a column that it no longer excludes.
            return stream.carries()
                    || table.fields.values().stream()
                            .anyMatch(field -> field.everHidden
                                    && field.mayBeNamed(add.column().name()));
        } else if (step instanceof Step.AlterType alter) {
            return stream.carries()
                    && (stream.typeChanges == TypeChanges.ALLOW
                            || (stream.typeChanges == TypeChanges.WITHOUT_REWRITE && !MemoryDialect.rewrites(alter)))
                    && alter.from().values().getClass() == alter.to().values().getClass()
                    && Set.of(MemoryDialect.BIGINT, MemoryDialect.TEXT).contains(alter.to());
        } else if (step instanceof Step.DropColumn) {
            return stream.carries() && world.spec.droppedColumns == DestinationSettings.DroppedColumns.DROP;
        } else if (step instanceof Step.DropTable) {
            return stream.carries() && world.spec.droppedTables == DestinationSettings.DroppedTables.DROP;
        } else if (step instanceof Step.RenameTable) {
            return stream.carries() && world.spec.renamedTables == DestinationSettings.RenamedTables.RENAME;
        }
        return step instanceof Step.CreateTable
                || (step instanceof Step.SetNullable set && set.nullable())
                || (step instanceof Step.RenameColumn && stream.carries());
    }

    /** Each value is one that the source had, in that column and that row. */
    private void requireKnownValues(Subject table, SinkRows rows) {
        for (Map<String, String> row : rows.rows().values()) {
            row.forEach((column, value) -> Violation.unless(
                    Set.of(Subject.ID, Subject.CURSOR, Catchup.DELETED_AT).contains(column)
                            || belongs(table, row.get(Subject.ID), column, value),
                    () -> "the source never had " + column + "=" + value + " in row " + row.get(Subject.ID)
                            + view.describe(table)));
        }
    }

    private boolean belongs(Subject table, String key, String column, String value) {
        Origins.Origin origin = world.origins.of(value);
        if (origin == null) {
            return Mask.mayHaveWritten(value)
                    && table.fields.values().stream().anyMatch(field -> field.everHidden && field.mayBeNamed(column));
        }
        return origin.subject() == table
                && (origin.field() == null
                        ? column.equals(People.NOTE)
                        : origin.field().mayBeNamed(column))
                && (origin.key() == null || table.relatedTo(origin.key()).contains(key));
    }

    private void requireHidden(Set<String> present, Set<String> fromBefore, String verb) {
        for (String value : present) {
            Origins.Origin origin = world.origins.of(value);
            Violation.unless(
                    origin.field() == null || !origin.field().hidden() || fromBefore.contains(value),
                    () -> value + " was " + verb + " though " + origin.field().hiddenAs + " is hidden"
                            + view.describe(origin.subject()));
        }
    }

    private void requireSinkOnlyValues(Subject table, Set<String> stored) {
        Allowances allowed = table.allowed;
        if (allowed.readAgain) {
            allowed.sinkOnly.keySet().removeAll(allowed.rekeyed);
        }
        allowed.sinkOnly
                .values()
                .forEach(values -> values.forEach(value -> Violation.unless(
                        stored.contains(value),
                        () -> value + ", which only the sink had, is lost, and no hold said so"
                                + view.describe(table))));
    }
}
