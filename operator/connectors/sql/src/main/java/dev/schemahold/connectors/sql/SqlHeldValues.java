package dev.schemahold.connectors.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import dev.schemahold.spi.value.Hex;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One table's rows in {@code held_values}. */
final class SqlHeldValues implements HeldValueStore {

    private static final int SUMMARY_COLUMNS = 6;
    private static final int SUMMARY_PAGE = 5000;
    private static final String HELD = "held";

    private final SinkTransaction tx;
    private final Target target;
    private final String table;
    private final Parts parts;
    private final String yes;
    private final String no;

    SqlHeldValues(SinkTransaction tx, StateTables tables, String table) {
        this.tx = tx;
        this.table = table;
        target = tables.heldValues;
        parts = new Parts(tx, tables.spool, table + "/held");
        yes = tables.truth(true);
        no = tables.truth(false);
    }

    @Override
    public List<HeldValue> find(Collection<String> rows) {
        return read(Query.where(target.first(2).columns(), keys(rows.stream())));
    }

    @Override
    public List<HeldValue> page(String after, int values) {
        List<HeldValue> page =
                read(StateTables.under(target, table).page(target.columns().subList(1, 2), List.of(after), values));
        if (page.size() < values) {
            return page;
        }
        String last = page.get(values - 1).row();
        return Stream.concat(page.stream().filter(value -> !value.row().equals(last)), find(List.of(last)).stream())
                .toList();
    }

    private List<HeldValue> read(Query query) {
        return tx.read(target, query).stream().map(this::value).toList();
    }

    private HeldValue value(Row row) {
        int column = Integer.parseInt(row.required(2));
        long size = Long.parseLong(row.required(5));
        byte[] value = !row.isNull(11)
                ? Hex.bytes(row.required(11))
                : Parts.isLong(size) ? parts.read(number(row.required(1), column)) : null;
        return new HeldValue(
                row.required(1),
                column,
                row.required(3),
                Long.parseLong(row.required(4)),
                size,
                !row.required(6).equals(HELD),
                row.required(7).equals(yes),
                row.required(8),
                row.required(9),
                row.required(10),
                value == null ? null : new String(value, UTF_8));
    }

    @Override
    public void add(List<HeldValue> values) {
        tx.append(target, values.stream().map(this::store).toList());
    }

    /** Gives the value's row, having written its parts if it is long. */
    private Row store(HeldValue held) {
        byte[] value = held.value() == null ? null : held.value().getBytes(UTF_8);
        if (value != null && Parts.isLong(value.length) && parts.inUse()) {
            parts.write(number(held.row(), held.column()), value);
            value = null;
        }
        return Row.of(
                table,
                held.row(),
                Integer.toString(held.column()),
                held.role(),
                Long.toString(held.copies()),
                Long.toString(held.size()),
                held.discarded() ? "discarded" : HELD,
                held.wholeRow() ? yes : no,
                held.key(),
                held.type(),
                held.digest(),
                value == null ? null : Hex.of(value));
    }

    private static long number(String row, int column) {
        return Long.parseLong(Digests.of(11, List.of(row, Integer.toString(column))), 16);
    }

    @Override
    public void remove(List<HeldValue> values) {
        removeParts(values);
        tx.delete(target.first(2), keys(values.stream().map(HeldValue::row)));
    }

    @Override
    public void removePage(List<HeldValue> values) {
        removeParts(values);
        Row first = Row.of(table, values.get(0).row());
        Row last = Row.of(table, values.get(values.size() - 1).row());
        if (tx.deleteBetween(target.first(2), first, last) != values.size()) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED,
                    target.table() + " was changed by someone else while it was read",
                    Problem.RETRIED);
        }
    }

    private void removeParts(List<HeldValue> values) {
        for (HeldValue value : values) {
            if (Parts.isLong(value.size()) && parts.inUse()) {
                long number = number(value.row(), value.column());
                parts.remove(number, number);
            }
        }
    }

    @Override
    public void removeColumns(Set<Integer> columns) {
        removeWhere(2, columns.stream().map(String::valueOf));
    }

    @Override
    public void removeUndiscarded() {
        removeWhere(6, Stream.of(HELD));
    }

    private void removeWhere(int cell, Stream<String> values) {
        tx.delete(
                new Target(
                        target.table(),
                        List.of(target.columns().get(0), target.columns().get(cell)),
                        2),
                keys(values));
        removeUnusedParts();
    }

    @Override
    public void clear() {
        tx.delete(target.first(1), List.of(Row.of(table)));
        removeUnusedParts();
    }

    @Override
    public Retention retain() {
        Stage kept = tx.stage(target.first(2));
        return new Retention() {
            @Override
            public void keep(List<String> rows) {
                kept.add(keys(rows.stream()));
            }

            @Override
            public boolean removeOthers() {
                long removed = kept.sweep(new Stage.Bounds(target.columns().get(0), table, table), null);
                if (removed > 0) {
                    removeUnusedParts();
                }
                return removed > 0;
            }
        };
    }

    private void removeUnusedParts() {
        Set<Long> unused = new HashSet<>(parts.inUse() ? parts.numbers() : Set.of());
        if (!unused.isEmpty()) {
            forEachSummary(value -> {
                if (Parts.isLong(value.size())) {
                    unused.remove(number(value.row(), value.column()));
                }
            });
            unused.forEach(number -> parts.remove(number, number));
        }
    }

    @Override
    public void forEachSummary(Consumer<Summary> action) {
        List<String> after = List.of();
        List<Row> page;
        do {
            page = tx.read(
                    target.first(SUMMARY_COLUMNS),
                    StateTables.under(target, table).page(target.columns().subList(1, 3), after, SUMMARY_PAGE));
            for (Row row : page) {
                action.accept(new Summary(
                        row.required(1),
                        Integer.parseInt(row.required(2)),
                        row.required(3),
                        Long.parseLong(row.required(4)),
                        Long.parseLong(row.required(5))));
                after = List.of(row.required(1), row.required(2));
            }
        } while (page.size() == SUMMARY_PAGE);
    }

    private List<Row> keys(Stream<String> cells) {
        return cells.distinct().map(cell -> Row.of(table, cell)).toList();
    }
}
