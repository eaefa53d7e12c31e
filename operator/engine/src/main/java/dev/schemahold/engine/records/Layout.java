package dev.schemahold.engine.records;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.connector.Destination;
import dev.schemahold.engine.connector.Query;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of {@code _schemahold}, in one destination's types. */
public final class Layout {
    public static final String SCHEMA = "_schemahold";
    public static final int FORMAT = 2;
    private static final Object CREATING = new Object();

    private final Dialect dialect;
    public final Target format;
    public final Target leases;
    public final Target flows;
    public final Target statuses;
    public final Target sources;
    public final Target tables;
    public final Target owners;
    public final Target columns;
    public final Target heldValues;
    public final Target staleColumns;
    public final Target spool;
    public final Target intents;
    public final Target requests;
    public final Target orders;
    public final Target history;

    public Layout(Dialect dialect) {
        this.dialect = dialect;
        DataType text = dialect.map(DataType.of(Values.Characters.UNBOUNDED));
        DataType number = dialect.map(DataType.of(Values.Whole.signed(64)));
        DataType bytes = dialect.map(DataType.of(new Values.Bytes()));
        Function<String, Column> named = name -> Column.required(name, text);
        Column flow = named.apply("flow");
        Column state = named.apply("state");
        Column tableId = named.apply("table_id");
        Column columnId = Column.required("column_id", number);
        Column tableSchema = named.apply("table_schema");
        Column tableName = named.apply("table_name");
        format = table("format", 1, Column.required("version", number));
        leases = table("leases", 1, flow, Column.required("epoch", number));
        flows = table("flows", 1, flow, state);
        statuses = table("statuses", 1, flow, state);
        sources = table("sources", 2, flow, tableId, state);
        tables = table("tables", 2, flow, tableId, state);
        owners = table("owners", 2, tableSchema, tableName, flow, tableId);
        columns = table(
                "columns",
                2,
                tableId,
                columnId,
                flow,
                tableSchema,
                tableName,
                named.apply("column_name"),
                Column.optional("hold", text));
        heldValues = table(
                "held_values",
                3,
                tableId,
                named.apply("row_id"),
                columnId,
                named.apply("role"),
                Column.required("copies", number),
                Column.required("size", number),
                state,
                Column.required("whole_row", dialect.map(DataType.of(new Values.Bool()))),
                named.apply("row_key"),
                named.apply("source_type"),
                named.apply("digest"),
                Column.optional("value", bytes));
        staleColumns = table(
                "stale_columns",
                3,
                flow,
                tableId,
                columnId,
                tableSchema,
                tableName,
                named.apply("column_name"),
                state,
                Column.optional("hold", text),
                named.apply("row_key"),
                Column.required("whole_row", dialect.map(DataType.of(new Values.Bool()))));
        spool = table(
                "spool",
                2,
                tableId,
                Column.required("seq", number),
                Column.required("batch", number),
                Column.required("entry", bytes));
        intents = table("intents", 1, tableId, state);
        requests = table("requests", 3, flow, named.apply("hold"), named.apply("route"), named.apply("request"));
        orders = table("orders", 2, flow, named.apply("id"), state);
        history = table("history", 2, flow, named.apply("id"), named.apply("entry"));
    }

    private Target table(String name, int keySize, Column... columns) {
        List<DataType> key = dialect.mapKey(
                Stream.of(columns).limit(keySize).map(Column::type).toList());
        List<Column> all = IntStream.range(0, columns.length)
                .mapToObj(i -> i < keySize ? Column.required(columns[i].name(), key.get(i)) : columns[i])
                .toList();
        return new Target(new TableName(SCHEMA, name), all, keySize);
    }

    /** How the destination spells a truth value. */
    public String truth(boolean value) {
        DataType truth = DataType.of(new Values.Bool());
        return requireNonNull(dialect.fit(truth, dialect.map(truth)).fit(value ? "t" : "f"));
    }

    /** Whether the records exist. It fails when a later release wrote them. */
    public boolean exists(Transaction tx) {
        return version(tx) > 0;
    }

    /** Zero when there are no records. */
    private int version(Transaction tx) {
        if (!tx.has(format.table())) {
            return 0;
        }
        int version = tx.read(format, Query.all()).stream()
                .mapToInt(row -> Integer.parseInt(row.required(0)))
                .max()
                .orElse(0);
        if (version > FORMAT) {
            throw new Failure(
                    Reason.NEWER_FORMAT,
                    SCHEMA + " is in format " + version + ", and this release reads up to " + FORMAT
                            + ". Upgrade Schemahold");
        }
        return version;
    }

    /** Creates what is missing, which is all that format 1 needs to become the present one. The format is written last, so an attempt that was cut short is taken up again. */
    public void ensure(Destination destination, Duration lockTimeout) {
        if (isCurrentIn(destination, lockTimeout)) {
            return;
        }
        synchronized (CREATING) {
            try (Transaction tx = destination.begin(null, lockTimeout)) {
                if (version(tx) < FORMAT) {
                    create(tx);
                    tx.commit();
                }
            } catch (Failure failure) {
                if (!isCurrentIn(destination, lockTimeout)) {
                    throw failure;
                }
            }
        }
    }

    private boolean isCurrentIn(Destination destination, Duration lockTimeout) {
        try (Transaction tx = destination.begin(null, lockTimeout)) {
            return version(tx) == FORMAT;
        }
    }

    private void create(Transaction tx) {
        for (Target target : List.of(
                leases,
                flows,
                statuses,
                sources,
                tables,
                owners,
                columns,
                heldValues,
                staleColumns,
                spool,
                intents,
                requests,
                orders,
                history,
                format)) {
            if (!tx.has(target.table())) {
                Step step = new Step.CreateTable(target.columns(), target.key().names());
                tx.migrate(dialect.migration(target.table(), null, List.of(step)));
            }
        }
        Step view = new Step.CreateView(
                heldValues.table(),
                columns.table(),
                List.of("table_id", "column_id"),
                staleColumns.table(),
                List.of("flow", "table_schema", "table_name", "column_name", "row_key", "whole_row", "hold"),
                "state",
                "held");
        tx.migrate(dialect.migration(new TableName(SCHEMA, "held_cells"), null, List.of(view)));
        tx.delete(format, tx.read(format, Query.all()));
        tx.append(format, List.of(Row.of(Integer.toString(FORMAT))));
    }

    /** Every row that begins with these cells. */
    public static Query under(Target target, String... cells) {
        return Query.where(target.columns().subList(0, cells.length), List.of(Row.of(cells)));
    }

    /** Bytes in the form in which they travel. */
    public static String hex(byte[] bytes) {
        return "\\x" + HexFormat.of().formatHex(bytes);
    }

    public static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex, 2, hex.length());
    }
}
