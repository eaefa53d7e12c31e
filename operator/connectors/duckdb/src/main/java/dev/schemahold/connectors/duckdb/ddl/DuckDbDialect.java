package dev.schemahold.connectors.duckdb.ddl;

import dev.schemahold.connectors.duckdb.type.DuckDbFits;
import dev.schemahold.connectors.duckdb.type.DuckDbTypes;
import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.connectors.warehouse.Sql;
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
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
                .orElseThrow(
                        () -> new Failure(
                                Reason.INVALID_STREAM,
                                "'" + sql
                                        + "' is not a DuckDB type that can be written exactly. Write a type alone, such as bigint, decimal(12,2), varchar or timestamptz"));
    }

    @Override
    public boolean takesName(String name) {
        return !name.isEmpty() && name.indexOf('\0') < 0;
    }

    @Override
    public String foldName(String name) {
        return SqlText.fold(name);
    }

    /** A column of that name would hide the one that tells equal rows apart. */
    @Override
    public boolean isReserved(String name) {
        return foldName(name).equals("rowid");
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
        if (steps.stream().anyMatch(step -> step instanceof Step.DropTable || step instanceof Step.RenameTable)) {
            return table.views();
        }
        Set<String> gone = new HashSet<>();
        for (Step step : steps) {
            if (step instanceof Step.DropColumn drop) {
                gone.add(drop.column());
            } else if (step instanceof Step.AddColumn add) {
                gone.remove(add.column().name());
            } else if (step instanceof Step.RenameColumn rename) {
                gone.add(rename.from());
                gone.remove(rename.to());
            }
        }
        return table.views().stream()
                .filter(view -> !Collections.disjoint(view.columns(), gone))
                .toList();
    }

    @Override
    public Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        if (observed == null) {
            return new Migration(table, List.copyOf(steps), Statements.inPlace(table, steps), List.of());
        }
        boolean dropped = steps.stream().anyMatch(Step.DropTable.class::isInstance);
        boolean emptied = dropped || steps.stream().anyMatch(Step.Truncate.class::isInstance);
        EditedTable after = new EditedTable(observed, dropped ? List.of() : steps);
        return new Migration(
                table,
                List.copyOf(steps),
                after.inPlace ? Statements.inPlace(table, steps) : Statements.byCopy(observed, after, emptied),
                Hazards.of(observed, after, emptied, blockingViews(observed, steps)));
    }
}
