package dev.schemahold.connectors.duckdb.type;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.value.Amounts;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types whose values are known. Any other is kept in a user's column, and takes no source's values. */
public final class DuckDbTypes {
    public static final String DIALECT = "duckdb";
    public static final DataType VARCHAR = type("VARCHAR", new Values.Characters(null, false, true));
    public static final DataType BLOB = type("BLOB", new Values.Bytes());
    static final DataType JSON = opaque("JSON");

    private static final int MOST_DIGITS = 38;
    private static final Pattern DECIMAL =
            Pattern.compile("(?:DECIMAL|NUMERIC)(?:\\(([0-9]{1,2})(?:,([0-9]{1,2}))?\\))?");
    private static final Map<String, DataType> BY_NAME = new HashMap<>();

    /** What a source's type may map to. Of two that have the same kind of value, the narrower comes first. */
    private static final List<DataType> NATIVE = List.of(
            named(new Values.Bool(), "BOOLEAN", "BOOL"),
            named(Values.Integral.signed(8), "TINYINT", "INT1"),
            named(Values.Integral.signed(16), "SMALLINT", "INT2"),
            named(Values.Integral.signed(32), "INTEGER", "INT", "INT4"),
            named(Values.Integral.signed(64), "BIGINT", "INT8"),
            named(unsigned(64), "UBIGINT"),
            named(new Values.Floating(Float.SIZE, true), "FLOAT", "REAL", "FLOAT4"),
            named(new Values.Floating(Double.SIZE, true), "DOUBLE", "DOUBLE PRECISION", "FLOAT8"),
            named(new Values.Temporal(Values.Temporal.Form.DATE, 0), "DATE"),
            named(new Values.Temporal(Values.Temporal.Form.TIME, 6), "TIME", "TIME WITHOUT TIME ZONE"),
            // DuckDB takes 30 days for a month, and skips an update from one to the other. So only hours and less go
            // in.
            named(new Values.Temporal(Values.Temporal.Form.TIME, 6, Values.Temporal.Range.LENIENT), "INTERVAL"),
            named(
                    new Values.Temporal(Values.Temporal.Form.TIMESTAMP, 6),
                    "TIMESTAMP",
                    "TIMESTAMP WITHOUT TIME ZONE",
                    "DATETIME"),
            named(new Values.Temporal(Values.Temporal.Form.INSTANT, 6), "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ"),
            named(new Values.Named("uuid"), "UUID"),
            named(BLOB.values(), "BLOB", "BYTEA", "BINARY", "VARBINARY"));

    static {
        named(VARCHAR.values(), "VARCHAR", "TEXT", "STRING", "CHARACTER VARYING");
        named(JSON.values(), "JSON");
        named(unsigned(8), "UTINYINT");
        named(unsigned(16), "USMALLINT");
        named(unsigned(32), "UINTEGER");
        named(Values.Integral.signed(128), "HUGEINT");
    }

    private DuckDbTypes() {}

    /** A type as the catalog spells it. */
    public static DataType observed(String sql) {
        DataType known = read(sql);
        return known == null ? opaque(sql) : known;
    }

    /** Reads a known type in any of its spellings. As in DuckDB, a length on text means nothing. */
    public static @Nullable DataType read(String sql) {
        String name = sql.strip()
                .toUpperCase(Locale.ROOT)
                .replaceAll("\\s+", " ")
                .replaceAll(" ?([(,]) ?", "$1")
                .replace(" )", ")")
                .replaceAll("^(VARCHAR|CHARACTER VARYING)\\([0-9]+\\)$", "$1")
                .replaceAll("^(TIME\\w*)\\(6\\)", "$1");
        Matcher decimal = DECIMAL.matcher(name);
        if (!decimal.matches()) {
            return BY_NAME.get(name);
        }
        // DuckDB would make it DECIMAL(18,3), which nobody who writes it expects.
        return decimal.group(1) == null
                ? null
                : decimal(
                        Integer.parseInt(decimal.group(1)),
                        decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2)));
    }

    /** The native type for a source's, or else text. */
    public static DataType map(DataType source) {
        Values values = (Amounts.areIn(source) ? Amounts.asDecimals(source) : source).values();
        if (source.dialect().equals(DIALECT)) {
            return source;
        }
        if (values instanceof Values.Decimal decimal && decimal.precision() != null) {
            int scale = Math.max(0, decimal.scale());
            return Objects.requireNonNullElse(
                    decimal(Math.max(0, decimal.precision() - decimal.scale()) + scale, scale), VARCHAR);
        }
        return NATIVE.stream().filter(type -> suits(type, values)).findFirst().orElse(VARCHAR);
    }

    private static boolean suits(DataType type, Values source) {
        if (source instanceof Values.Temporal from && type.values() instanceof Values.Temporal to) {
            return from.form() == to.form() && Widening.isElapsed(from) == Widening.isElapsed(to);
        }
        return type.values().getClass() == source.getClass() && Widening.covers(type, DataType.of(source));
    }

    private static @Nullable DataType decimal(int precision, int scale) {
        return precision < 1 || precision > MOST_DIGITS || scale > precision
                ? null
                : type("DECIMAL(" + precision + "," + scale + ")", new Values.Decimal(precision, scale, false, false));
    }

    private static Values unsigned(int bits) {
        return new Values.Integral(BigInteger.ZERO, BigInteger.TWO.pow(bits).subtract(BigInteger.ONE));
    }

    private static DataType named(Values values, String sql, String... aliases) {
        DataType type = type(sql, values);
        BY_NAME.put(sql, type);
        Arrays.stream(aliases).forEach(alias -> BY_NAME.put(alias, type));
        return type;
    }

    private static DataType opaque(String sql) {
        return type(sql, new Values.Named(DIALECT + " " + sql));
    }

    private static DataType type(String sql, Values values) {
        return new DataType(DIALECT, sql, values);
    }
}
