package dev.schemahold.simulation;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.simulation.memory.SinkRows;
import dev.schemahold.simulation.memory.SinkServer;
import dev.schemahold.spi.state.StateStore;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Restores one side of a staged flow from a backup, so that the other is ahead of it. */
final class Backups {
    private static final TableName MARKERS = new TableName(StateStore.SCHEMA, "markers");

    private final World world;
    private final Invariants invariants;
    private final Cluster cluster;

    Backups(World world, Invariants invariants, Cluster cluster) {
        this.world = world;
        this.invariants = invariants;
        this.cluster = cluster;
    }

    static boolean isDivergence(HoldReport hold) {
        return hold.changes().stream().anyMatch(change -> change.kind() == Change.Kind.TABLE_DIVERGED);
    }

    /** Backs up the sink or the state store, lets the source change and the flow deliver, and restores the backup. */
    void restoreAfter(Runnable changes) {
        cluster.disarm();
        cluster.sync();
        SinkServer server = world.dice.oneIn(2) ? world.sink : world.state;
        String side = server == world.sink ? "the sink" : "the state store";
        Map<TableName, SinkRows> backup = server.tables();
        Map<String, String> markers = markers();
        world.trace.say("sync, and back up " + side);
        List<Field> known = fields();
        changes.run();
        cluster.sync();
        fields().forEach(field -> field.forgotten |= server == world.state && !known.contains(field));
        List<Subject> behind = markers().entrySet().stream()
                .filter(marker -> !marker.getValue().equals(markers.get(marker.getKey())))
                .map(marker -> world.subject(marker.getKey()))
                .toList();
        // A sink can be restored under a writer that runs. Its state store cannot, as it has the lease.
        if (server == world.state || world.dice.oneIn(2)) {
            cluster.stop();
        }
        server.restore(backup);
        invariants.accept();
        world.trace.say("sync, and restore " + side);
        world.trace.reach("restore", side);
        for (Subject table : world.subjects) {
            table.allowed.gap();
            table.allowed.restored |= behind.contains(table);
            table.allowed.keepsRows |= table.stream.mode == Mode.INCREMENTAL;
        }
        for (Subject table : behind) {
            table.allowed.sinkOnly.clear();
            // A column that was renamed in between is no longer known for what it is.
            table.allowed.lostIds = true;
            table.allowed.keepsClearValues = true;
        }
        world.subjects.forEach(table ->
                table.fields.values().stream().filter(Field::hidden).forEach(field -> invariants.hiding(table, field)));
        FlowReport report = cluster.sync();
        behind.stream()
                .filter(table -> !table.stream.removed && !table.stream.suspend && table.exists())
                .forEach(table -> requireHeld(table, report));
    }

    private List<Field> fields() {
        return world.subjects.stream()
                .flatMap(table -> table.fields.values().stream())
                .toList();
    }

    private void requireHeld(Subject table, FlowReport report) {
        Violation.unless(
                report.openHolds().stream()
                        .anyMatch(hold -> hold.scope() == Scope.TABLE
                                && isDivergence(hold)
                                && world.subject(hold.stream()) == table
                                && hold.options().stream().anyMatch(option -> option.action() == Action.RESYNC)),
                () -> "a table that differs from its state has no hold that offers a resync\n    " + table + ": "
                        + report.openHolds().stream().map(People::describe).toList() + " " + report.allProblems());
    }

    /** By the tables' names. */
    private Map<String, String> markers() {
        return SinkView.records(world.sink, MARKERS.name())
                .collect(toMap(
                        row -> row.get("table_name"), row -> row.get("marker"), (one, other) -> one, TreeMap::new));
    }
}
