package dev.schemahold.engine.staged;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Identifiers;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.state.PendingBatch;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.TableMarkers;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code _schemahold} in a staged sink: each table's marker, and what readers must know of held cells. */
public final class SinkRecords {

    /** A key that every row's contains. */
    private static final String EVERY_ROW = "{}";

    private static final String STALE = "/stale";

    private final Dialect dialect;
    private final Target markers;
    private final Target heldCells;
    private final Target staleColumns;

    public SinkRecords(Dialect dialect) {
        this.dialect = dialect;
        DataType text = dialect.map(DataType.of(Values.Characters.UNBOUNDED));
        Function<String, Column> named = name -> Column.required(dialect.spell(name), text);
        Column flow = named.apply("flow");
        Column tableId = named.apply("table_id");
        Column columnId = named.apply("column_id");
        Column schema = named.apply("table_schema");
        Column table = named.apply("table_name");
        Column column = named.apply("column_name");
        Column rowKey = named.apply("row_key");
        Column wholeRow = Column.required(dialect.spell("whole_row"), dialect.map(DataType.of(new Values.Bool())));
        Column hold = Column.optional(dialect.spell("hold"), text);
        markers = table("markers", 2, schema, table, named.apply("marker"));
        heldCells = table(
                "held_cells",
                3,
                tableId,
                named.apply("row_id"),
                columnId,
                flow,
                schema,
                table,
                column,
                rowKey,
                wholeRow,
                hold);
        staleColumns =
                table("stale_columns", 3, flow, tableId, columnId, schema, table, column, named.apply("state"), hold);
    }

    private Target table(String name, int keySize, Column... columns) {
        return Target.keyed(
                Identifiers.fit(new TableName(StateStore.SCHEMA, name), dialect), List.of(columns), keySize, dialect);
    }

    /** Creates those that are missing. */
    public void prepare(Sink sink, Duration lockTimeout) {
        synchronized (sink) {
            List<Target> all;
            try (SinkTransaction tx = sink.begin(null, lockTimeout)) {
                all = tx.markers().isPresent()
                        ? List.of(heldCells, staleColumns)
                        : List.of(markers, heldCells, staleColumns);
            }
            Set<TableName> present =
                    sink.inspect(all.stream().map(Target::table).toList()).keySet();
            for (Target target : all) {
                if (!present.contains(target.table())) {
                    try (SinkTransaction tx = sink.begin(null, lockTimeout)) {
                        tx.migrate(target.creation(dialect));
                        tx.commit();
                    }
                }
            }
        }
    }

    /** Whether the table has this marker. One that took its marker with it when it was dropped may have had any. */
    public boolean hasMarker(SinkTransaction tx, TableName table, String expected) {
        return marker(tx, table).equals(expected)
                || tx.markers().filter(own -> own.of(table) == null).isPresent();
    }

    /** Whether a batch has reached the sink. */
    boolean hasArrived(SinkTransaction tx, PendingBatch batch) {
        return tx.markers()
                .map(own -> own.resolve(batch.from(), batch.previous(), batch.to(), batch.next()))
                .orElseGet(() -> marker(tx, batch.to()).equals(batch.next()));
    }

    /** Empty when the table has none. */
    public String marker(SinkTransaction tx, TableName table) {
        Optional<TableMarkers> own = tx.markers();
        if (own.isPresent()) {
            return requireNonNullElse(own.get().of(table), "");
        }
        Query query = Query.where(markers.key().columns(), List.of(Row.of(table.schema(), table.name())));
        return tx.read(markers, query).stream()
                .map(row -> row.required(2))
                .findFirst()
                .orElse("");
    }

    /** Moves a marker, and fails unless it was the one expected. Of two transactions that try, only one can commit. */
    void move(SinkTransaction tx, TableName from, String expected, TableName to, String next) {
        Optional<TableMarkers> own = tx.markers();
        if (own.isPresent()) {
            own.get().move(from, expected, to, next);
            return;
        }
        boolean moves = expected.isEmpty()
                ? marker(tx, from).isEmpty()
                : tx.delete(markers.first(3), List.of(Row.of(from.schema(), from.name(), expected))) == 1;
        if (!moves) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED, from + " was written by someone else meanwhile", Problem.RETRIED);
        }
        if (!to.equals(from)) {
            tx.delete(markers.key(), List.of(Row.of(to.schema(), to.name())));
        }
        tx.append(markers, List.of(Row.of(to.schema(), to.name(), next)));
        tx.settle();
    }

    /** How readers of the sink know a table's columns, and their holds. */
    public static List<StateTransaction.ColumnName> columnNames(String flow, String table, TableState state) {
        Map<Integer, String> holds = new HashMap<>();
        state.holds().stream()
                .filter(hold -> hold.state().isOpen())
                .forEach(hold -> holds.put(hold.finding().column(), hold.name()));
        return state.accepted().mappings().stream()
                .map(mapping -> new StateTransaction.ColumnName(
                        flow,
                        table,
                        mapping.id(),
                        requireNonNull(state.accepted().table()),
                        mapping.shownName(),
                        holds.get(mapping.id())))
                .toList();
    }

    /**
     * Brings a table's rows in {@code held_cells} in step with its held values.
     *
     * @param rows those that may have changed; null for all
     * @param pageSize how many values fit in memory at once
     */
    public void listHeldCells(
            SinkTransaction tx,
            String table,
            List<StateTransaction.ColumnName> names,
            HeldValueStore values,
            @Nullable Set<String> rows,
            int pageSize) {
        Map<Integer, StateTransaction.ColumnName> byId =
                names.stream().collect(toMap(StateTransaction.ColumnName::column, name -> name));
        Consumer<List<HeldValue>> list = page -> tx.append(
                heldCells,
                page.stream()
                        .filter(value -> !value.discarded() && byId.containsKey(value.column()))
                        .map(value -> heldCell(
                                table,
                                value.row(),
                                requireNonNull(byId.get(value.column())),
                                value.key(),
                                value.wholeRow()))
                        .toList());
        if (rows == null) {
            tx.delete(heldCells.first(1), List.of(Row.of(table)));
            values.forEachPage(pageSize, list);
            return;
        }
        List<String> ids = List.copyOf(rows);
        tx.delete(heldCells.first(2), ids.stream().map(id -> Row.of(table, id)).toList());
        for (int from = 0; from < ids.size(); from += pageSize) {
            list.accept(values.find(ids.subList(from, Math.min(ids.size(), from + pageSize))));
        }
    }

    /** Removes what any flow has listed of a table's held values, also one whose state is gone. */
    public void forgetHeldCells(SinkTransaction tx, TableName table) {
        // After the key and the flow come the table's schema and name.
        Query query = Query.where(heldCells.columns().subList(4, 6), List.of(Row.of(table.schema(), table.name())));
        List<Row> ids = tx.read(heldCells.first(1), query).stream()
                .filter(id -> !id.required(0).endsWith(STALE))
                .distinct()
                .toList();
        tx.delete(heldCells.first(1), ids);
    }

    /** Has a table's history erased, and that of {@code held_cells}, which has shown its keys. */
    public void erase(SinkTransaction tx, TableName table) {
        tx.erase(table);
        eraseHeldCells(tx);
    }

    void eraseHeldCells(SinkTransaction tx) {
        tx.erase(heldCells.table());
    }

    private Row heldCell(String table, String row, StateTransaction.ColumnName name, String key, boolean wholeRow) {
        return Row.of(
                table,
                row,
                Integer.toString(name.column()),
                name.flow(),
                name.sinkTable().schema(),
                name.sinkTable().name(),
                name.name(),
                key,
                dialect.truth(wholeRow),
                name.hold());
    }

    public Set<StateTransaction.StaleColumn> staleColumns(SinkTransaction tx, String flow) {
        return tx.read(staleColumns, Query.where(staleColumns.first(1).columns(), List.of(Row.of(flow)))).stream()
                .map(StateTransaction.StaleColumn::of)
                .collect(toSet());
    }

    /** A column that a hold leaves out of date is in {@code held_cells} too, under an id that no table's own rows have. */
    public void replaceStaleColumns(
            SinkTransaction tx, Set<StateTransaction.StaleColumn> removed, Set<StateTransaction.StaleColumn> added) {
        tx.delete(
                staleColumns.key(),
                removed.stream().map(stale -> staleColumn(stale).first(3)).toList());
        tx.delete(heldCells.key(), heldCells(removed).map(row -> row.first(3)).toList());
        tx.append(staleColumns, added.stream().map(SinkRecords::staleColumn).toList());
        tx.append(heldCells, heldCells(added).toList());
    }

    private Stream<Row> heldCells(Set<StateTransaction.StaleColumn> columns) {
        return columns.stream()
                .filter(stale -> stale.cause().equals("held"))
                .map(stale -> heldCell(stale.column().table() + STALE, "all", stale.column(), EVERY_ROW, false));
    }

    private static Row staleColumn(StateTransaction.StaleColumn stale) {
        StateTransaction.ColumnName name = stale.column();
        return Row.of(
                name.flow(),
                name.table(),
                Integer.toString(name.column()),
                name.sinkTable().schema(),
                name.sinkTable().name(),
                name.name(),
                stale.cause(),
                name.hold());
    }
}
