package dev.schemahold.connectors.sql;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The tables of {@code _schemahold}, in one destination's types. */
final class StateTables {

    private static final Object CREATING = new Object();

    private final Dialect dialect;
    final Target format;
    final Target leases;
    final Target flows;
    final Target statuses;
    final Target sources;
    final Target tables;
    final Target owners;
    final Target columns;
    final Target heldValues;
    final Target staleColumns;
    final Target spool;
    final Target intents;
    final Target requests;
    final Target orders;
    final Target history;

    StateTables(Dialect dialect) {
        this.dialect = dialect;
        DataType text = dialect.map(DataType.of(Values.Characters.UNBOUNDED));
        DataType number = dialect.map(DataType.of(Values.Integral.signed(64)));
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
        return Target.keyed(new TableName(StateStore.SCHEMA, name), List.of(columns), keySize, dialect);
    }

    /** How the destination spells a truth value. */
    String truth(boolean value) {
        return dialect.truth(value);
    }

    /** Whether the records exist. It fails when a later release wrote them. */
    boolean exists(SinkTransaction tx) {
        return version(tx) > 0;
    }

    /** Zero when there are no records. */
    private int version(SinkTransaction tx) {
        if (!tx.has(format.table())) {
            return 0;
        }
        int version = tx.read(format, Query.all()).stream()
                .mapToInt(row -> Integer.parseInt(row.required(0)))
                .max()
                .orElse(0);
        if (version > StateStore.FORMAT) {
            throw new Failure(
                    Reason.NEWER_FORMAT,
                    StateStore.SCHEMA + " is in format " + version + ", and this release reads up to "
                            + StateStore.FORMAT,
                    "Upgrade Schemahold");
        }
        return version;
    }

    /** Creates what is missing, which is all that format 1 needs to become the present one. The format is written last, so an attempt that was cut short is taken up again. */
    void ensure(Sink destination, Duration lockTimeout) {
        if (isCurrentIn(destination, lockTimeout)) {
            return;
        }
        synchronized (CREATING) {
            try (SinkTransaction tx = destination.begin(null, lockTimeout)) {
                if (version(tx) < StateStore.FORMAT) {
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

    private boolean isCurrentIn(Sink destination, Duration lockTimeout) {
        try (SinkTransaction tx = destination.begin(null, lockTimeout)) {
            return version(tx) == StateStore.FORMAT;
        }
    }

    private void create(SinkTransaction tx) {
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
                tx.migrate(target.creation(dialect));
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
        tx.migrate(dialect.migration(new TableName(StateStore.SCHEMA, "held_cells"), null, List.of(view)));
        tx.delete(format, tx.read(format, Query.all()));
        tx.append(format, List.of(Row.of(Integer.toString(StateStore.FORMAT))));
    }

    /** Every row that begins with these cells. */
    static Query under(Target target, String... cells) {
        return Query.where(target.columns().subList(0, cells.length), List.of(Row.of(cells)));
    }
}
