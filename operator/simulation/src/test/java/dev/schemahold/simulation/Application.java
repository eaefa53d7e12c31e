package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.type.DataType;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.SourceTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes the source: rows, columns and tables. */
final class Application {
    private static final List<DataType> TYPES =
            List.of(MemoryDialect.INT, MemoryDialect.BIGINT, MemoryDialect.VARCHAR, MemoryDialect.TEXT);

    private final World world;
    private final Dice dice;
    private final RowChanges rows;
    private int lastName;

    Application(World world) {
        this.world = world;
        dice = world.dice;
        rows = new RowChanges(world);
    }

    void create(Subject table, boolean withKey) {
        List<SourceColumn> columns = new ArrayList<>(List.of(
                new SourceColumn(Subject.ID_COLUMN, Subject.ID, MemoryDialect.INT, true),
                new SourceColumn(Subject.CURSOR_COLUMN, Subject.CURSOR, MemoryDialect.INT, true)));
        for (DataType type :
                List.of(MemoryDialect.TEXT, dice.pick(TYPES), dice.of(MemoryDialect.INT, MemoryDialect.VARCHAR))) {
            columns.add(newColumn(table, type));
        }
        create(
                table,
                new TableName(Spec.SOURCE_SCHEMA, table.toString()),
                columns,
                withKey ? List.of(Subject.ID_COLUMN) : List.of());
    }

    private void create(Subject table, TableName name, List<SourceColumn> columns, List<Integer> key) {
        transaction(tx -> {
            table.id = tx.create(name, columns, key);
            say(
                    table,
                    "create" + (key.isEmpty() ? "" : " with key")
                            + columns.stream()
                                    .map(column -> " " + column.name() + ":" + column.type())
                                    .collect(joining()));
            IntStream.range(0, 2 + dice.below(4)).forEach(i -> rows.insert(tx, table));
        });
    }

    /** One transaction, in which one statement in so many is DDL. */
    void change(int calm) {
        transaction(tx -> {
            for (int left = 1 + dice.below(4); left > 0; left--) {
                dice.any(world.subjects.stream().filter(Subject::exists)).ifPresent(table -> {
                    if (dice.oneIn(calm)) {
                        alter(tx, table);
                    } else {
                        rows.change(tx, table);
                    }
                });
            }
        });
    }

    /** Creates, renames, replaces or drops a table, or changes its key. */
    void changeTable() {
        Subject table = dice.any(world.subjects.stream().filter(each -> each.id == null))
                .orElseGet(() -> dice.pick(world.subjects));
        if (table.id == null) {
            create(table, true);
            return;
        } else if (!table.exists()) {
            return;
        }
        SourceTable was = table.shape();
        switch (dice.below(7)) {
            case 0, 1 -> {
                if (!table.replacedOrRemoved) {
                    String name = table + "_" + ++lastName;
                    table.renamed = true;
                    transaction(tx ->
                            tx.alter(table.id, new TableName(Spec.SOURCE_SCHEMA, name), was.columns(), was.key()));
                    say(table, "rename the table to " + name);
                }
            }
            case 2 -> {
                if (table.isKnownByName()) {
                    table.loseIds();
                    drop(table);
                    create(table, was.name(), was.columns(), was.key());
                }
            }
            case 3 -> {
                if (table.stream.letter != 'a') {
                    drop(table);
                }
            }
            default -> changeKey(table);
        }
    }

    private void changeKey(Subject table) {
        SourceTable was = table.shape();
        boolean needsKey =
                table.stream.mode == Mode.INCREMENTAL || world.spec.deletes == DestinationSettings.Deletes.SOFT;
        // The checks find rows by their id, which in a table with no key could be given a new version if it were
        // widened.
        boolean widened = was.columns().get(0).type().equals(MemoryDialect.BIGINT);
        if (table.stream.namesKey || !(needsKey || widened)) {
            transaction(tx -> {
                rows.mendKeys(tx, table);
                tx.alter(
                        table.id,
                        was.name(),
                        was.columns(),
                        was.key().isEmpty() ? List.of(Subject.ID_COLUMN) : List.of());
                say(table, was.key().isEmpty() ? "add the primary key" : "drop the primary key");
            });
        }
    }

    private void drop(Subject table) {
        transaction(tx -> tx.drop(table.id));
        table.allowed.sinkOnly.clear();
        table.allowed.keepsRows |= table.stream.mode == Mode.INCREMENTAL;
        table.allowed.gap();
        say(table, "drop the table");
    }

    /** Gives each row under a named key a key of its own. */
    void mendKeys() {
        transaction(tx -> world.subjects.stream()
                .filter(table -> table.stream.namesKey)
                .forEach(table -> rows.mendKeys(tx, table)));
    }

    private void alter(SourceTransaction tx, Subject table) {
        SourceColumn column = dice.pick(table.columns());
        Field field = table.field(column);
        boolean nameMayGo = !field.hidden() || field.pinned;
        switch (dice.below(14)) {
            case 0, 1 -> add(tx, table);
            case 2, 3 -> {
                if (nameMayGo && table.columns().size() > 1) {
                    replace(tx, table, column, null);
                    say(table, "drop " + column.name());
                }
            }
            case 4 -> {
                if (nameMayGo) {
                    String name = table.toString() + ++lastName;
                    field.names.add(name);
                    replace(tx, table, column, new SourceColumn(column.id(), name, column.type(), true));
                    say(table, "rename " + column.name() + " to " + name);
                }
            }
            case 5, 6, 7 ->
                widen(
                        tx,
                        table,
                        table.keyed() && dice.oneIn(4) ? table.shape().columns().get(0) : column);
            case 8, 9, 10 -> {
                DataType type = column.type().equals(MemoryDialect.TEXT) && dice.oneIn(3)
                        ? MemoryDialect.VARCHAR
                        : dice.pick(TYPES);
                Map<String, String> values = new HashMap<>();
                Map<Long, Map<Integer, String>> before = table.rows();
                field.rewritten = true;
                tx.rewrite(
                        table.id,
                        new SourceColumn(column.id(), column.name(), type, true),
                        serial -> values.computeIfAbsent(
                                table.identity(before.get(serial)),
                                row -> world.origins.fresh(
                                        dice,
                                        type,
                                        table,
                                        field,
                                        before.get(serial).get(Subject.ID_COLUMN))));
                say(table, "rewrite " + column.name() + " as " + type + " " + new TreeMap<>(values));
            }
            case 11 -> rows.truncate(tx, table);
            default -> rows.detach(tx, table);
        }
    }

    private void add(SourceTransaction tx, Subject table) {
        SourceColumn column = newColumn(table, dice.pick(TYPES));
        Field field = table.field(column);
        if (dice.oneIn(2)) {
            String value = world.origins.fresh(dice, column.type(), table, field, null);
            field.rewritten = true;
            tx.rewrite(table.id, column, serial -> value);
            say(table, "add " + column.name() + ":" + column.type() + " default " + value);
        } else {
            SourceTable was = table.shape();
            tx.alter(
                    table.id,
                    was.name(),
                    Stream.concat(was.columns().stream(), Stream.of(column)).toList(),
                    was.key());
            say(table, "add " + column.name() + ":" + column.type());
        }
    }

    /** It may take a name that another column has had. */
    private SourceColumn newColumn(Subject table, DataType type) {
        int id = Subject.CURSOR_COLUMN + 1 + table.fields.size();
        Optional<String> used = dice.any(table.fields.values().stream()
                        .filter(other -> table.exists() && !other.everHidden)
                        .flatMap(other -> other.names.stream())
                        .filter(name -> table.shape().column(name).isEmpty()))
                .filter(name -> dice.oneIn(2));
        String name = used.orElseGet(() -> table.toString() + ++lastName);
        Optional<Field> namesake = table.fields.values().stream()
                .filter(other -> other.names.contains(name))
                .findFirst();
        Field field = new Field(id, namesake.map(other -> other.names).orElseGet(() -> new TreeSet<>(Set.of(name))));
        namesake.ifPresent(other -> other.sharesNames = true);
        field.sharesNames = namesake.isPresent();
        table.fields.put(id, field);
        return new SourceColumn(id, name, type, true);
    }

    /** Changes the type to one that keeps every value's text. */
    private void widen(SourceTransaction tx, Subject table, SourceColumn column) {
        boolean number =
                column.type().equals(MemoryDialect.INT) && (column.id() == Subject.ID_COLUMN || !dice.oneIn(3));
        DataType type = number ? MemoryDialect.BIGINT : MemoryDialect.TEXT;
        if (!type.equals(column.type()) && (number || column.id() != Subject.ID_COLUMN)) {
            replace(tx, table, column, new SourceColumn(column.id(), column.name(), type, true));
            say(table, "alter " + column.name() + " to " + type);
        }
    }

    /** Null drops the column. */
    private static void replace(SourceTransaction tx, Subject table, SourceColumn column, SourceColumn with) {
        SourceTable was = table.shape();
        tx.alter(
                table.id,
                was.name(),
                was.columns().stream()
                        .flatMap(each -> Stream.ofNullable(each.equals(column) ? with : each))
                        .toList(),
                was.key());
    }

    private void transaction(Consumer<SourceTransaction> work) {
        world.source.commit(work);
    }

    private void say(Subject table, String what) {
        world.trace.say("source " + table + ": " + what);
    }
}
