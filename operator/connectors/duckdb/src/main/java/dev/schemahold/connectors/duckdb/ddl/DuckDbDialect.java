package dev.schemahold.connectors.duckdb.ddl;

import dev.schemahold.connectors.duckdb.type.DuckDbFits;
import dev.schemahold.connectors.duckdb.type.DuckDbSyntax;
import dev.schemahold.connectors.duckdb.type.DuckDbTypes;
import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.connectors.warehouse.ddl.EditedTable;
import dev.schemahold.connectors.warehouse.ddl.Hazards;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.spi.sink.CommentsOnly;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** DuckDB's SQL and types. */
public final class DuckDbDialect implements Dialect {
    /** DuckDB sets neither limit. These are twice what a source can have, so that versions have room. */
    private static final int MOST_COLUMNS = 8192;

    private static final int MOST_KEY_COLUMNS = 64;

    public DuckDbDialect() {}

    /** The statement with which a migration makes sure of a schema. */
    public static String createSchema(String schema) {
        return Statements.createSchema(schema);
    }

    @Override
    public DataType map(DataType source) {
        return DuckDbTypes.map(source);
    }

    /** An index takes no interval. */
    @Override
    public List<DataType> mapKey(List<DataType> sources) {
        return sources.stream()
                .map(this::map)
                .map(type -> type.sql().equals("INTERVAL") ? DuckDbTypes.VARCHAR : type)
                .toList();
    }

    @Override
    public DataType exact(DataType source) {
        return DuckDbFits.exact(source);
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return DuckDbFits.between(from, to);
    }

    @Override
    public DataType parse(String sql) {
        return Optional.ofNullable(DuckDbTypes.read(sql))
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_STREAM,
                        "'" + sql + "' is not a DuckDB type that can be written exactly",
                        "Write a type alone, such as bigint, decimal(12,2), varchar or timestamptz"));
    }

    @Override
    public boolean takesName(String name) {
        return !name.isEmpty() && name.indexOf('\0') < 0;
    }

    @Override
    public String foldName(String name) {
        return SqlText.fold(name);
    }

    @Override
    public boolean isReserved(String name) {
        return false;
    }

    @Override
    public int maxColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public int maxKeyColumns() {
        return MOST_KEY_COLUMNS;
    }

    @Override
    public ObjectDialect objects() {
        return new CommentsOnly((name, text) -> "COMMENT ON "
                + (name.name().isEmpty()
                        ? "TABLE " + Sql.quote(name.table())
                        : "COLUMN " + Sql.quote(name.table()) + "." + Sql.quote(name.name()))
                + " IS " + text.map(Expressions::string).orElse("NULL"));
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    /** A view stops no statement, but it stops working when a name that it has goes. */
    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        EditedTable after = new EditedTable(table, new DuckDbSyntax());
        steps.forEach(after::take);
        return after.brokenViews(steps);
    }

    @Override
    public Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        if (observed == null) {
            return new Migration(table, List.copyOf(steps), Statements.inPlace(table, steps), List.of());
        }
        EditedTable after = new EditedTable(observed, new DuckDbSyntax());
        boolean inPlace = true;
        for (Step step : steps) {
            inPlace &= InPlace.takes(after, step);
            after.take(step);
        }
        inPlace |= steps.stream().anyMatch(Step.DropTable.class::isInstance);
        return new Migration(
                table,
                List.copyOf(steps),
                inPlace ? Statements.inPlace(table, steps) : Statements.byCopy(observed, after),
                Hazards.of(
                        after,
                        inPlace ? null : "DuckDB cannot make this change in place. Nobody can open the file meanwhile",
                        true,
                        after.brokenViews(steps)));
    }
}
