package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.simulation.SinkView.HeldCell;
import dev.schemahold.simulation.SinkView.HeldRow;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.SinkRows;
import dev.schemahold.spi.state.StateStore;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The promises that hold for one table once the flow has caught up. It does not ask the engine where a column went. */
final class Catchup {
    static final String DELETED_AT = "_deleted_at";

    private static final Set<Change.Kind> OF_ONE_COLUMN = Set.of(
            Change.Kind.COLUMN_ADDED,
            Change.Kind.COLUMN_RENAMED,
            Change.Kind.COLUMN_DROPPED,
            Change.Kind.TYPE_WIDENED,
            Change.Kind.TYPE_NARROWED,
            Change.Kind.TYPE_CHANGED,
            Change.Kind.VALUE_DOES_NOT_FIT,
            Change.Kind.VALUES_REWRITTEN);

    private final World world;
    private final SinkView view;
    private final Subject table;
    private final Allowances allowed;
    private final FlowReport report;
    private final List<HoldReport> holds;
    private final SinkRows sink;
    private final List<HeldRow> held;

    Catchup(World world, SinkView view, Subject table, FlowReport report) {
        this.world = world;
        this.view = view;
        this.table = table;
        this.report = report;
        allowed = table.allowed;
        holds = report.openHolds().stream()
                .filter(hold -> hold.stream() != null && world.subject(hold.stream()) == table)
                .toList();
        sink = view.table(table).orElse(null);
        held = view.held(table);
    }

    /** Checks the table, and takes note of what has been settled. Returns whether it has no hold, and was compared in full. */
    boolean check() {
        if (table.stream.removed
                || table.stream.suspend
                || report.openHolds().stream().anyMatch(hold -> hold.scope() == Scope.PIPELINE)) {
            return false;
        }
        report.streams().stream()
                .filter(stream -> world.subject(stream.name()) == table)
                .forEach(stream ->
                        require(stream.problem() == null, () -> "the stream is stalled: " + stream.problem()));
        require(
                allowed.restored || holds.stream().noneMatch(Backups::isDivergence),
                () -> "the table has diverged though nothing was restored");
        Optional<HoldReport> onTable = holds.stream()
                .filter(hold -> hold.scope() == Scope.TABLE && hold.state() != HoldState.RELEASING)
                .findFirst();
        requireHidden(onTable.isPresent());
        if (onTable.isPresent()) {
            requireCause(onTable.get());
            requireQueued();
            return false;
        } else if (!table.exists()) {
            return false;
        }
        require(
                holds.stream().allMatch(hold -> hold.state() == HoldState.HELD || hold.state() == HoldState.REFUSED),
                () -> "a release is not done");
        allowed.settle(world.origins.now());
        table.renamed = false;
        table.replacedOrRemoved = false;
        if (sink == null) {
            require(allowed.leftOut || table.stream.policy == SchemaPolicy.IGNORE, () -> "the sink has no such table");
            return false;
        }
        table.fields.values().forEach(field -> field.pinned = field.hidden());
        held.forEach(this::requireHeldForCause);
        require(
                !world.staged() || view.listsHeldCells(table),
                () -> "the sink's held_cells lists other cells than are held");
        if (table.keyed() || allowed.discardedUntil == 0) {
            requireRows();
            table.columns().forEach(this::requireValues);
        }
        requireSinkOnlyValuesInTheirRows();
        boolean clean = holds.isEmpty() && allowed.discardedUntil == 0;
        if (clean) {
            noteSinkOnlyValues();
        }
        return clean;
    }

    /** What was stored before its column was hidden is gone from the state store, and from the table unless a person is asked. */
    private void requireHidden(boolean tableHeld) {
        boolean asked = tableHeld
                || allowed.keepsClearValues
                || !table.exists()
                || holds.stream()
                        .flatMap(hold -> hold.changes().stream())
                        .anyMatch(change -> change.kind() == Change.Kind.COLUMN_EXCLUDED
                                || change.kind() == Change.Kind.COLUMN_MASKED);
        for (String schema : asked ? List.of(StateStore.SCHEMA) : List.of(StateStore.SCHEMA, Spec.SINK_SCHEMA)) {
            for (String value : view.valuesIn(schema)) {
                Origins.Origin origin = world.origins.of(value);
                require(
                        origin.subject() != table
                                || origin.field() == null
                                || !origin.field().hidden(),
                        () -> value + " is still in " + schema + " though " + origin.field().hiddenAs + " is hidden");
            }
        }
    }

    /** A change to a column holds its whole table only where the manual says so. */
    private void requireCause(HoldReport hold) {
        require(
                table.stream.policy == SchemaPolicy.BLOCK
                        || !table.stream.masks.isEmpty()
                        || sink == null
                        || sink.key().isEmpty()
                        || hold.changes().stream()
                                .anyMatch(change ->
                                        !OF_ONE_COLUMN.contains(change.kind()) || Subject.ID.equals(change.column())),
                () -> "the whole table is held for a change to a column");
    }

    /** Behind a table hold, each value that the log has brought is in the table, held or queued. */
    private void requireQueued() {
        // A row that takes another's named key is left at the source, to be read from there.
        if (!table.exists()
                || table.stream.namesKey
                || allowed.readAgain
                || allowed.removing
                || allowed.discardedUntil > 0
                || table.stream.policy == SchemaPolicy.IGNORE
                || allowed.missedChanges) {
            return;
        }
        Set<String> stored = view.valuesIn(StateStore.SCHEMA);
        stored.addAll(view.valuesIn(Spec.SINK_SCHEMA));
        table.columns().stream()
                .map(table::field)
                .filter(field -> !field.rewritten && !field.everHidden && !field.suspected)
                .flatMap(field -> table.rows().values().stream().flatMap(row -> Stream.ofNullable(row.get(field.id))))
                .forEach(value ->
                        require(stored.contains(value), () -> value + " is neither delivered, held nor queued"));
    }

    private void requireHeldForCause(HeldRow row) {
        List<HeldCell> causes = row.cells().stream().filter(HeldCell::cause).toList();
        require(!causes.isEmpty(), () -> "row " + row.key() + " is held for nothing");
        require(
                !row.whole()
                        || !table.keyed()
                        || table.stream.holdsRows
                        || allowed.discardedUntil > 0
                        || causes.stream().anyMatch(cell -> Subject.ID.equals(cell.column())),
                () -> "row " + row.key() + " is held whole for a cell");
        for (HeldCell cell : causes) {
            HoldReport hold = holds.stream()
                    .filter(open -> open.name().equals(cell.hold()))
                    .findFirst()
                    .orElse(null);
            require(hold != null, () -> cell.value() + " is held under no open hold");
            require(
                    hold.changes().get(0).kind() != Change.Kind.VALUE_DOES_NOT_FIT
                            || !MemoryDialect.stores(
                                    sink.column(cell.column()).orElseThrow().type(), cell.value()),
                    () -> cell.value() + " is held though it fits");
        }
    }

    private void requireRows() {
        Map<String, Long> missing = new TreeMap<>();
        table.rows().values().forEach(row -> missing.merge(table.identity(row), 1L, Long::sum));
        Set<String> delivered = new HashSet<>();
        live().forEach(row -> {
            missing.merge(identity(row), -1L, Long::sum);
            delivered.add(identity(row));
        });
        // A row that is softly deleted stays held, and one with a key may have an earlier state in the table.
        held.stream()
                .filter(row -> row.whole() && !(table.keyed() && delivered.contains(identity(row))))
                .filter(row ->
                        world.spec.deletes == DestinationSettings.Deletes.HARD || missing.containsKey(identity(row)))
                .forEach(row -> missing.merge(identity(row), -row.copies(), Long::sum));
        table.rows()
                .forEach((serial, row) -> require(
                        missing.get(table.identity(row)) <= 0
                                || table.written.get(serial) <= allowed.discardedUntil + 1,
                        () -> "row " + table.identity(row) + " is neither delivered nor held"));
        missing.forEach((row, count) ->
                require(count >= 0 || allowed.keepsRows, () -> "row " + row + " is one that the source does not have"));
    }

    /** Some one column of the sink, together with the held values, accounts for every row. */
    private void requireValues(SourceColumn column) {
        Field field = table.field(column);
        List<String> places = sink.columns().stream()
                .map(Column::name)
                .filter(field::mayBeNamed)
                .toList();
        boolean waitsForColumn = holds.stream()
                .flatMap(hold -> hold.changes().stream())
                .anyMatch(change -> change.kind() == Change.Kind.COLUMN_ADDED && field.names.contains(change.column()));
        boolean mayHaveNoPlace =
                places.isEmpty() || field.forgotten || field.sharesNames || (allowed.lostIds && field.names.size() > 1);
        if ((field.hidden() && field.mask == null)
                || field.suspected
                || holds.stream()
                        .flatMap(hold -> hold.changes().stream())
                        .anyMatch(change ->
                                change.kind() == Change.Kind.COLUMN_MISSING && field.names.contains(change.column()))
                || view.staleColumns(table).stream().anyMatch(field::mayBeNamed)
                || (waitsForColumn && (field.rewritten || field.everHidden || allowed.missedChanges))
                || (mayHaveNoPlace && (table.stream.policy == SchemaPolicy.IGNORE || allowed.discardedUntil > 0))) {
            return;
        }
        require(
                Stream.concat(places.stream(), Stream.of("nowhere"))
                        .anyMatch(place ->
                                table.rows().values().stream().allMatch(row -> isAccountedFor(row, field, place))),
                () -> "not every value of " + column.name() + " is delivered or held");
    }

    private boolean isAccountedFor(Map<Integer, String> row, Field field, String place) {
        String value = row.get(field.id);
        String expected = field.delivered(value);
        // A value that was discarded is known when it comes again, and all that are redacted are the same. So is a row.
        boolean mayRepeat = value == null
                || Mask.REDACTED.equals(expected)
                || copies(row).findAny().isEmpty();
        return (allowed.discardedUntil > 0
                        && (mayRepeat || world.origins.of(value).time() <= allowed.discardedUntil))
                || copies(row).anyMatch(copy -> Objects.equals(copy.get(place), expected))
                || heldCopies(row).anyMatch(copy -> expected == null ? copy.whole() : copy.has(expected));
    }

    private void requireSinkOnlyValuesInTheirRows() {
        allowed.sinkOnly.keySet().removeIf(serial -> allowed.readAgain && allowed.rekeyed.contains(serial));
        allowed.sinkOnly.forEach((serial, values) -> {
            Map<Integer, String> row = table.rows().get(serial);
            Set<String> found = new HashSet<>();
            copies(row).forEach(copy -> found.addAll(copy.values()));
            heldCopies(row)
                    .flatMap(copy -> copy.cells().stream())
                    .forEach(cell -> world.origins.findIn(String.valueOf(cell.value()), found));
            require(
                    found.containsAll(values),
                    () -> "row " + table.identity(row) + " has lost some of " + values + ", which only the sink had");
        });
    }

    /** Notes each row's values in columns that a user added, in kept columns, and in earlier versions. */
    void noteSinkOnlyValues() {
        allowed.sinkOnly.clear();
        allowed.rekeyed.clear();
        allowed.readAgain = table.stream.mode != Mode.CDC;
        table.rows().forEach((serial, row) -> {
            List<Map<String, String>> copies = copies(row).toList();
            if (copies.size() == 1 && !allowed.unmatchedRows) {
                allowed.sinkOnly.put(
                        serial,
                        view.valuesIn(copies.get(0)).stream()
                                .filter(value -> !row.containsValue(value)
                                        && isKept(world.origins.of(value).field()))
                                .collect(Collectors.toCollection(TreeSet::new)));
            }
        });
    }

    private boolean isKept(Field field) {
        boolean clearsVersions = world.spec.versioning == DestinationSettings.Versioning.TYPE
                || world.spec.versioning == DestinationSettings.Versioning.TYPE_RENAME_FIRST;
        return field == null
                || (!field.everHidden
                        && world.spec.droppedColumns != DestinationSettings.DroppedColumns.DROP
                        && (!clearsVersions || table.shape().column(field.id).isEmpty()));
    }

    private Stream<Map<String, String>> live() {
        return sink.rows().values().stream().filter(row -> !row.containsKey(DELETED_AT));
    }

    private Stream<Map<String, String>> copies(Map<Integer, String> row) {
        return live().filter(copy -> identity(copy).equals(table.identity(row)));
    }

    private Stream<HeldRow> heldCopies(Map<Integer, String> row) {
        return held.stream().filter(copy -> identity(copy).equals(table.identity(row)));
    }

    private String identity(Map<String, String> row) {
        return table.identity(row.get(Subject.ID), row.get(Subject.CURSOR));
    }

    private String identity(HeldRow row) {
        return table.identity(table.keyed() ? row.key() : row.value(Subject.ID), row.value(Subject.CURSOR));
    }

    private void require(boolean kept, Supplier<String> what) {
        Violation.unless(
                kept,
                () -> "the flow has caught up, and " + what.get() + view.describe(table)
                        + holds.stream()
                                .map(hold -> "\n  hold   " + People.describe(hold) + " " + hold.state())
                                .collect(joining()));
    }
}
