package dev.schemahold.engine.table;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Fits;
import java.util.List;

/** Takes every type as it is, and spells a step as itself. */
final class PlainDialect implements Dialect {

    @Override
    public DataType map(DataType source) {
        return source;
    }

    @Override
    public DataType exact(DataType source) {
        return source;
    }

    @Override
    public DataType parse(String sql) {
        return new DataType("plain", sql, new Values.Named(sql));
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return Fits.between(from, to);
    }

    @Override
    public int maxKeyColumns() {
        return 8;
    }

    @Override
    public int maxColumns() {
        return 100;
    }

    @Override
    public boolean takesName(String name) {
        return true;
    }

    @Override
    public boolean isReserved(String name) {
        return false;
    }

    @Override
    public String foldName(String name) {
        return name;
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        return List.of();
    }

    @Override
    public Migration migration(TableName table, ObservedTable observed, List<Step> steps) {
        return new Migration(table, steps, steps.stream().map(Step::toString).toList(), List.of());
    }
}
