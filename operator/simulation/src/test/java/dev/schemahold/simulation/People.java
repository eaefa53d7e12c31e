package dev.schemahold.simulation;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.TypeChanges;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.SinkRows;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Those who edit the Pipeline, decide its holds and write in the sink. What they ask for is noted in each table's allowances. */
final class People {
    /** A column that a user adds in the sink. */
    static final String NOTE = "note";

    private final World world;
    private final Dice dice;
    private final SinkView view;
    private final Invariants invariants;
    private final Cluster cluster;
    private int requests;

    People(World world, SinkView view, Invariants invariants, Cluster cluster) {
        this.world = world;
        this.view = view;
        this.invariants = invariants;
        this.cluster = cluster;
        dice = world.dice;
    }

    static String describe(HoldReport hold) {
        return hold.scope().label() + " " + requireNonNullElse(hold.stream(), "")
                + hold.changes().stream()
                        .map(change -> " " + change.kind().label()
                                + (change.column() == null ? "" : "(" + change.column() + ")"))
                        .collect(joining());
    }

    /** In an order that their names, which are random, have no part in. */
    List<HoldReport> openHolds() {
        FlowReport report = cluster.observer().flow.refresh();
        for (HoldReport hold : report.holds()) {
            noteSuspect(hold);
            world.trace.reach("scope", hold.scope());
            world.trace.reach("state", hold.state());
            hold.changes().forEach(change -> world.trace.reach("hold", change.kind()));
            if (hold.request() != null && (hold.state() == HoldState.RELEASED || hold.state() == HoldState.DISCARDED)) {
                world.trace.reach("action", hold.request().action());
            }
        }
        return report.openHolds().stream()
                .sorted(Comparator.comparing(People::describe)
                        .thenComparing(HoldReport::state)
                        .thenComparing(HoldReport::openedAt)
                        .thenComparing(HoldReport::message))
                .toList();
    }

    /** A new table may be a partition that another has just lost, with that one's hidden values. Only a discard is then on offer. */
    private void noteSuspect(HoldReport hold) {
        Change change = hold.changes().get(0);
        if (change.kind() == Change.Kind.COLUMN_ADDED
                && hold.options().size() == 1
                && hold.heldValues() == 0
                && hold.scope() == Scope.COLUMN) {
            world.subject(hold.stream())
                    .fields
                    .values()
                    .forEach(field -> field.suspected |= field.names.contains(change.column()));
        }
    }

    /** Asks for any of the actions on offer, on some holds. */
    void decide() {
        for (HoldReport hold : openHolds()) {
            if (!hold.options().isEmpty()
                    && (hold.scope().compareTo(Scope.TABLE) >= 0 ? !dice.oneIn(4) : dice.oneIn(2))) {
                // Few holds offer a new column, and a resync ends all that could have gone wrong.
                Optional<Option> rare = dice.any(hold.options().stream()
                        .filter(option ->
                                option.action() == Action.NEW_VERSION || option.action() == Action.REPLACE_COLUMN));
                Option any = dice.pick(hold.options());
                ask(
                        hold,
                        rare.filter(option -> dice.oneIn(2))
                                .orElse(
                                        any.action() == Action.RESYNC && dice.oneIn(2)
                                                ? hold.options().get(0)
                                                : any));
            }
        }
    }

    void ask(HoldReport hold, Option option) {
        Change change = hold.changes().get(0);

        world.trace.say("release " + describe(hold) + " by " + option.action().label());
        if (hold.stream() == null) {
            world.subjects.forEach(table -> table.allowed.sql.addAll(option.sql()));
        }
        if (change.kind() == Change.Kind.LOG_LOST || change.kind() == Change.Kind.SERVER_CHANGED) {
            world.subjects.forEach(table -> table.allowed.gap());
        } else {
            (hold.stream() == null ? world.subjects : List.of(world.subject(hold.stream())))
                    .forEach(table -> allow(table.allowed, hold, option));
        }
        Request request = new Request(
                "command", option.action(), null, Integer.toString(++requests), null, null, option.sql(), false);
        cluster.observer().flow.submit(Map.of(hold.name(), List.of(request)));
    }

    private static void allow(Allowances allowed, HoldReport hold, Option option) {
        Set<Change.Kind> kinds = hold.changes().stream().map(Change::kind).collect(toSet());
        allowed.sql.addAll(option.sql());
        if (option.hazards().stream().anyMatch(hazard -> hazard.code() == Hazard.Code.REMOVES_DATA)) {
            allowed.remove();
        }
        allowed.unmatchedRows |= kinds.contains(Change.Kind.ROWS_UNMATCHED) && option.action() == Action.APPLY;
        if (option.action() == Action.DISCARD) {
            allowed.leftOut |= kinds.contains(Change.Kind.TABLE_ADDED);
            allowed.keepsClearValues |=
                    kinds.contains(Change.Kind.COLUMN_EXCLUDED) || kinds.contains(Change.Kind.COLUMN_MASKED);
            allowed.keepsRows |= kinds.contains(Change.Kind.ROWS_MISSING);
            allowed.discarding |= allowed.removing;
        }
    }

    /** Orders a table, a column or a range to be read again, and does not wait. */
    void resync() {
        dice.any(world.subjects.stream().filter(Subject::exists)).ifPresent(table -> {
            Resync order = switch (dice.below(3)) {
                case 0 -> whole(table);
                case 1 ->
                    new Resync(
                            table.shape().name(),
                            List.of(dice.pick(table.columns()).name()),
                            null);
                default ->
                    new Resync(
                            table.shape().name(),
                            List.of(),
                            new Resync.Range(Subject.ID, Integer.toString(dice.below(10)), null));
            };
            table.allowed.readAgain |= order.range() != null;
            world.trace.say("resync " + table
                    + (order.range() == null
                            ? " " + order.columns()
                            : " from id " + order.range().from()));
            cluster.order(order);
        });
    }

    Resync whole(Subject table) {
        table.allowed.resyncing = true;
        table.allowed.remove();
        return new Resync(table.shape().name(), List.of(), null);
    }

    void editStream() {
        Subject table = dice.pick(world.subjects);
        StreamSpec stream = table.stream;
        if (stream.removed || stream.suspend) {
            stream.removed = false;
            stream.suspend = false;
        } else {
            switch (dice.below(7)) {
                case 0, 1, 2 -> choosePolicy(dice, table);
                case 3, 4 ->
                    chooseMode(
                            dice,
                            table,
                            table.keyed()
                                    && view.table(table)
                                            .filter(rows -> rows.key().isEmpty())
                                            .isEmpty());
                case 5 -> stream.suspend = true;
                default -> {
                    stream.removed =
                            !table.renamed && world.spec.streams.stream().noneMatch(other -> other.removed);
                    table.replacedOrRemoved |= stream.removed;
                    table.allowed.gap();
                }
            }
        }
        edited(stream);
    }

    static void choosePolicy(Dice dice, Subject table) {
        table.stream.policy = dice.oneIn(3) ? SchemaPolicy.ACCEPT : dice.of(SchemaPolicy.values());
        table.stream.typeChanges = dice.of(TypeChanges.values());
        table.allowed.missedChanges |= table.stream.policy == SchemaPolicy.IGNORE;
    }

    static void chooseMode(Dice dice, Subject table, boolean keyed) {
        Mode mode = dice.of(Mode.CDC, Mode.CDC, Mode.FULL, keyed ? Mode.INCREMENTAL : Mode.CDC);
        if (mode != Mode.CDC || table.stream.mode != null) {
            table.allowed.gap();
        }
        // Deletes that have not been delivered by now never are.
        table.allowed.keepsRows |= mode == Mode.INCREMENTAL && table.stream.mode != null;
        table.stream.mode = mode;
    }

    /** Masks or excludes a column, or lets one in again. */
    void hide() {
        dice.any(world.subjects.stream().filter(Subject::exists)).ifPresent(table -> {
            SourceColumn column = dice.pick(table.columns());
            Field field = table.field(column);
            if (field.hidden()) {
                table.stream.masks.remove(field.hiddenAs);
                table.stream.excluded.remove(field.hiddenAs);
                field.hiddenAs = null;
                field.mask = null;
            } else if (!field.sharesNames && !(table.allowed.lostIds && field.names.size() > 1)) {
                // The flow can tell that what it has delivered under another name is this column's.
                hide(table, field, column.name());
            }
            edited(table.stream);
        });
    }

    private void hide(Subject table, Field field, String name) {
        invariants.hiding(table, field);
        field.hiddenAs = name;
        field.everHidden = true;
        field.pinned = false;
        field.mask = dice.of(null, new Mask(Mask.Kind.REDACT, null), new Mask(Mask.Kind.HASH, "secret"));
        if (field.mask == null) {
            table.stream.excluded.add(name);
        } else {
            table.stream.masks.put(name, field.mask);
        }
        table.allowed
                .sinkOnly
                .values()
                .forEach(values ->
                        values.removeIf(value -> world.origins.of(value).field() == field));
    }

    void edited(StreamSpec stream) {
        world.trace.say("stream " + stream);
        world.trace.reach("mode", stream.mode);
        cluster.update();
    }

    /** Takes the advice of a dropped table with no key, any of whose columns may be the hidden one. Says whether there was one. */
    boolean confirmIds(FlowReport report) {
        List<StreamSpec> doubted = report.streams().stream()
                .filter(stream -> stream.problem() != null
                        && stream.problem().message().contains("id is not read: its table has been dropped"))
                .map(stream -> world.subject(stream.name()).stream)
                .filter(stream -> !stream.unmasksId)
                .toList();
        for (StreamSpec stream : doubted) {
            stream.unmasksId = true;
            edited(stream);
        }
        return !doubted.isEmpty();
    }

    /** Drops the table in the sink, or one of the columns that the source fills. */
    void damage(Subject table) {
        TableName name = view.name(table).orElseThrow();
        String column = dice.pick(table.columns()).name();
        Step step = view.table(table).orElseThrow().column(column).isEmpty() || dice.oneIn(3)
                ? new Step.DropTable()
                : new Step.DropColumn(column);
        try (DatabaseClient client = world.sinkClient();
                SinkTransaction tx = client.sink().begin(null, Duration.ZERO)) {
            tx.migrate(world.sink.dialect().migration(name, null, List.of(step)));
            tx.commit();
        }
        table.allowed.sinkOnly.clear();
        table.allowed.gap();
        world.trace.say("sink " + table + ": " + step);
        invariants.accept();
    }

    /** Writes a value in a column of the user's own, in each row that has none. */
    void annotate(Subject table) {
        TableName name = view.name(table).orElseThrow();
        Column note = Column.optional(NOTE, MemoryDialect.TEXT);
        try (DatabaseClient client = world.sinkClient();
                SinkTransaction tx = client.sink().begin(null, Duration.ZERO)) {
            SinkRows rows = view.table(table).orElseThrow();
            if (rows.column(NOTE).isEmpty()) {
                tx.migrate(world.sink.dialect().migration(name, null, List.of(new Step.AddColumn(note))));
            }
            Target target = new Target(
                    name,
                    List.of(
                            rows.column(Subject.ID).orElseThrow(),
                            rows.column(Subject.CURSOR).orElseThrow(),
                            note),
                    0);
            List<String> notes = new ArrayList<>();
            for (Map<String, String> row : rows.rows().values().stream()
                    .sorted(Comparator.comparing(each -> each.get(Subject.CURSOR)))
                    .toList()) {
                String key = row.get(Subject.ID);
                if (!row.containsKey(NOTE)) {
                    String value = world.origins.fresh(dice, MemoryDialect.VARCHAR, table, null, key);
                    tx.updateOneEach(
                            target,
                            List.of(Row.of(key, row.get(Subject.CURSOR), null, key, row.get(Subject.CURSOR), value)));
                    notes.add(key + "=" + value);
                }
            }
            tx.commit();
            world.trace.say("sink " + table + ": write notes " + notes);
        }
        invariants.accept();
    }
}
