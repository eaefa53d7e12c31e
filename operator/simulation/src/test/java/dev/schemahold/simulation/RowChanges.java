package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.SourceTransaction;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Changes the source's rows. */
final class RowChanges {
    private static final int MANY_ROWS = 7;

    private final World world;
    private final Dice dice;
    private int lastKey;
    private int lastCursor;

    RowChanges(World world) {
        this.world = world;
        dice = world.dice;
    }

    void change(SourceTransaction tx, Subject table) {
        if (dice.below(MANY_ROWS) >= table.rows().size()
                && !dice.oneIn(table.rows().isEmpty() ? Integer.MAX_VALUE : 3)) {
            insert(tx, table);
            return;
        }
        long serial = dice.pick(List.copyOf(table.rows().keySet()));
        Map<Integer, String> row = new TreeMap<>(table.rows().get(serial));
        switch (dice.below(10)) {
            case 0 -> {
                tx.delete(table.id, serial);
                gone(table, Set.of(serial), table.stream.mode == Mode.INCREMENTAL);
                say(table, "delete", row);
            }
            case 1, 2 -> rekey(tx, table, serial, key(table));
            case 3 -> {
                if (!table.keyed()) {
                    table.written.put(tx.insert(table.id, row), world.origins.now() + 1);
                    say(table, "insert again", row);
                    // Any of the equal rows may be the one that changes next.
                    table.allowed.sinkOnly.remove(serial);
                } else if (table.shape().key().isEmpty() && table.rows().size() > 1 && dice.oneIn(2)) {
                    shareKey(tx, table, serial);
                }
            }
            default -> {
                table.columns().stream().filter(column -> dice.oneIn(2)).forEach(column -> fill(table, column, row));
                update(tx, table, serial, row, "update");
            }
        }
    }

    /** Under a key that the source does not enforce, gives a row another's key: for good, or as the two trade theirs. */
    private void shareKey(SourceTransaction tx, Subject table, long serial) {
        long other = dice.any(table.rows().keySet().stream().filter(each -> each != serial))
                .orElseThrow();
        String own = table.rows().get(serial).get(Subject.ID_COLUMN);
        rekey(tx, table, serial, table.rows().get(other).get(Subject.ID_COLUMN));
        if (dice.oneIn(2)) {
            rekey(tx, table, other, own);
        }
    }

    void insert(SourceTransaction tx, Subject table) {
        boolean enforced = !table.stream.namesKey
                || !table.shape().key().isEmpty()
                || table.rows().isEmpty();
        Map<Integer, String> row = new TreeMap<>();
        row.put(
                Subject.ID_COLUMN,
                enforced || !dice.oneIn(12)
                        ? key(table)
                        : dice.pick(List.copyOf(table.rows().values())).get(Subject.ID_COLUMN));
        row.put(Subject.CURSOR_COLUMN, Integer.toString(++lastCursor));
        table.columns().forEach(column -> fill(table, column, row));
        table.written.put(tx.insert(table.id, row), world.origins.now() + 1);
        say(table, "insert", row);
    }

    void mendKeys(SourceTransaction tx, Subject table) {
        Set<String> keys = new HashSet<>();
        table.rows().forEach((serial, row) -> {
            if (!keys.add(row.get(Subject.ID_COLUMN))) {
                rekey(tx, table, serial, Integer.toString(++lastKey));
            }
        });
    }

    void truncate(SourceTransaction tx, Subject table) {
        gone(table, table.rows().keySet(), keepsUnloggedRemovals(table));
        tx.truncate(table.id);
        world.trace.say("source " + table + ": truncate");
    }

    void detach(SourceTransaction tx, Subject table) {
        dice.any(table.rows().keySet().stream()).ifPresent(serial -> {
            say(table, "detach", table.rows().get(serial));
            gone(table, Set.of(serial), keepsUnloggedRemovals(table));
            table.allowed.readAgain = true;
            tx.detach(table.id, Set.of(serial));
        });
    }

    private boolean keepsUnloggedRemovals(Subject table) {
        return table.stream.mode == Mode.INCREMENTAL || world.spec.truncates != DestinationSettings.Truncates.APPLY;
    }

    private static void gone(Subject table, Set<Long> serials, boolean mayStay) {
        table.allowed.sinkOnly.keySet().removeAll(serials);
        table.allowed.keepsRows |= mayStay;
    }

    private void rekey(SourceTransaction tx, Subject table, long serial, String key) {
        Map<Integer, String> row = new TreeMap<>(table.rows().get(serial));
        String old = row.put(Subject.ID_COLUMN, key);
        table.relate(old, key);
        table.allowed.rekeyed.add(serial);
        table.allowed.keepsRows |= table.stream.mode == Mode.INCREMENTAL;
        update(tx, table, serial, row, "move " + old + " to");
    }

    private void update(SourceTransaction tx, Subject table, long serial, Map<Integer, String> row, String verb) {
        row.put(Subject.CURSOR_COLUMN, Integer.toString(++lastCursor));
        tx.update(table.id, serial, row);
        table.written.put(serial, world.origins.now() + 1);
        say(table, verb, row);
    }

    /** One that no row has: new, too large for an int where the column allows that, or used before. */
    private String key(Subject table) {
        String used = Integer.toString(lastKey - dice.below(Math.min(8, lastKey + 1)));
        if (dice.oneIn(4) && table.rows().values().stream().noneMatch(row -> used.equals(row.get(Subject.ID_COLUMN)))) {
            return used;
        }
        boolean large = table.shape().columns().get(0).type().equals(MemoryDialect.BIGINT) && dice.oneIn(2);
        return Long.toString(++lastKey + (large ? 3_000_000_000L : 0));
    }

    private void fill(Subject table, SourceColumn column, Map<Integer, String> row) {
        if (dice.oneIn(6)) {
            row.remove(column.id());
        } else {
            row.put(
                    column.id(),
                    world.origins.fresh(dice, column.type(), table, table.field(column), row.get(Subject.ID_COLUMN)));
        }
    }

    private void say(Subject table, String verb, Map<Integer, String> row) {
        world.trace.say("source " + table + ": " + verb
                + table.shape().columns().stream()
                        .filter(column -> row.containsKey(column.id()))
                        .map(column -> " " + column.name() + "=" + row.get(column.id()))
                        .collect(joining()));
    }
}
