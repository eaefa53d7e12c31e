package dev.schemahold.simulation.memory;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.value.Fits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whole numbers, text, and the few other types that the state store needs. Its SQL is only shown: the server runs the steps. */
public record MemoryDialect(boolean undoesDdl) implements Dialect {
    public static final DataType INT = type("int", Values.Integral.signed(32));
    public static final DataType BIGINT = type("bigint", Values.Integral.signed(64));
    public static final DataType VARCHAR = type("varchar(8)", new Values.Characters(8, false, false));
    public static final DataType TEXT = type("text", Values.Characters.UNBOUNDED);

    /** Of two that hold the same kind of value, the narrower comes first. */
    private static final List<DataType> TYPES = List.of(
            INT,
            BIGINT,
            VARCHAR,
            TEXT,
            type("boolean", new Values.Bool()),
            type("bytes", new Values.Bytes()),
            type("instant", new Values.Temporal(Values.Temporal.Form.INSTANT, 6)));

    private static DataType type(String sql, Values values) {
        return new DataType(MemoryConnector.TYPE, sql, values);
    }

    /** Whether a column of the type stores this text as it is. The server judges that by itself, and does not ask {@link #fit}. */
    public static boolean stores(DataType type, String value) {
        if (type.values() instanceof Values.Integral range) {
            return value.matches("0|-?[1-9][0-9]*")
                    && range.min().compareTo(new BigInteger(value)) <= 0
                    && range.max().compareTo(new BigInteger(value)) >= 0;
        }
        return !(type.values() instanceof Values.Characters text)
                || text.length() == null
                || value.length() <= text.length();
    }

    /** The order of rows that have a value for each of these types. NULL comes last. */
    static Comparator<Row> order(List<DataType> types) {
        Comparator<Row> order = Comparator.comparingInt(row -> 0);
        for (int i = 0; i < types.size(); i++) {
            int cell = i;
            Comparator<String> values = types.get(i).values() instanceof Values.Integral
                    ? Comparator.comparing(BigInteger::new)
                    : Comparator.naturalOrder();
            order = order.thenComparing(row -> row.text(cell), Comparator.nullsLast(values));
        }
        return order;
    }

    /** Whether a row's one cell lies between two values, both included. Null leaves that end open. */
    static boolean isBetween(DataType type, Row cell, @Nullable String from, @Nullable String to) {
        Comparator<Row> order = order(List.of(type));
        return !cell.isNull(0)
                && (from == null || order.compare(cell, Row.of(from)) >= 0)
                && (to == null || order.compare(cell, Row.of(to)) <= 0);
    }

    static String digest(List<Row> rows) {
        return Digests.of(
                16,
                rows.stream()
                        .flatMap(row ->
                                IntStream.range(0, row.size()).mapToObj(i -> row.isNull(i) ? "" : "=" + row.text(i)))
                        .toList());
    }

    @Override
    public DataType map(DataType source) {
        return TYPES.stream()
                .filter(type -> Widening.covers(type, source))
                .findFirst()
                .orElse(TEXT);
    }

    @Override
    public DataType parse(String sql) {
        return TYPES.stream()
                .filter(type -> type.sql().equals(sql))
                .findFirst()
                .orElseThrow(() ->
                        new Failure(Reason.INVALID_STREAM, "'" + sql + "' is not a type", "Write one of " + TYPES));
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return Fits.between(from, to);
    }

    @Override
    public DataType exact(DataType source) {
        return map(source);
    }

    @Override
    public int maxKeyColumns() {
        return 16;
    }

    @Override
    public int maxColumns() {
        return 1000;
    }

    @Override
    public boolean takesName(String name) {
        return true;
    }

    @Override
    public String foldName(String name) {
        return name;
    }

    @Override
    public boolean isReserved(String name) {
        return false;
    }

    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        return List.of();
    }

    /** Only text is widened in place. */
    public static boolean rewrites(Step.AlterType step) {
        return !(step.from().sameAs(VARCHAR) && step.to().sameAs(TEXT));
    }

    /** There is one statement for each step. */
    @Override
    public Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        List<Hazard> hazards = steps.stream()
                .filter(step -> step instanceof Step.DropTable
                        || step instanceof Step.Truncate
                        || step instanceof Step.DropColumn)
                .map(step -> new Hazard(Hazard.Code.REMOVES_DATA, "Removes values from " + table))
                .collect(Collectors.toCollection(ArrayList::new));
        if (steps.stream().anyMatch(step -> step instanceof Step.AlterType alter && rewrites(alter))) {
            hazards.add(new Hazard(Hazard.Code.REWRITES_TABLE, "Rewrites " + table));
        }
        return new Migration(
                table,
                List.copyOf(steps),
                steps.stream().map(step -> "ALTER " + table + " " + step).toList(),
                hazards);
    }
}
