package dev.schemahold.connectors.duckdb.type;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SQL that takes values into and out of the one text form, and from one type to another. */
public final class Expressions {
    /** What a conversion raises rather than change a value. */
    public static final String INEXACT = "stored values must convert exactly";

    private Expressions() {}

    public static String string(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    public static String literal(String value, DataType type) {
        if (type.values() instanceof Values.Bytes) {
            return value.startsWith("\\x")
                    ? "unhex(" + string(value.substring(2)) + ")"
                    : "encode(" + string(value) + ")";
        }
        String spelled =
                type.values() instanceof Values.Temporal ? value.replaceAll("^(\\S+)(.*) BC$", "$1 (BC)$2") : value;
        return type.sameAs(DuckDbTypes.VARCHAR) ? string(value) : cast(string(spelled), type);
    }

    public static String cast(String cell, DataType type) {
        return "CAST(" + cell + " AS " + type.sql().replaceAll("^VARCHAR COLLATE .*", "VARCHAR") + ")";
    }

    /** NULL stays NULL. */
    public static String text(String cell, DataType type) {
        Values values = type.values();
        String plain = cell + "::VARCHAR";
        if (values instanceof Values.Bool) {
            return "left(" + plain + ", 1)";
        }
        if (values instanceof Values.Bytes) {
            return "('\\x' || lower(hex(" + cell + ")))";
        }
        if (values instanceof Values.Decimal decimal && Objects.equals(decimal.precision(), decimal.scale())) {
            return "replace(" + plain + ", '.', '0.')";
        }
        if (values instanceof Values.Floating floating) {
            return floatText(cell, floating.bits() == Float.SIZE ? "1e6" : "1e15");
        }
        if (values instanceof Values.Temporal moment && moment.form() != Values.Temporal.Form.TIME) {
            // A zoned timestamp's own cast goes through a double, and loses microseconds in years that are far off.
            String text = moment.form() == Values.Temporal.Form.INSTANT
                    ? "CASE WHEN isfinite(" + cell + ") THEN make_timestamp(epoch_us(" + cell
                            + "))::VARCHAR || '+00' ELSE " + plain + " END"
                    : plain;
            return "regexp_replace(" + text + ", ' \\(BC\\)(.*)', '\\1 BC')";
        }
        return plain;
    }

    /** DuckDB has the same digits, but other words, a point in a whole number, and no exponent below 1e16. */
    private static String floatText(String cell, String exponentFrom) {
        return """
            CASE WHEN isnan(CELL) THEN 'NaN' WHEN isinf(CELL) THEN replace(CELL::VARCHAR, 'inf', 'Infinity') \
            WHEN abs(CELL) >= LIMIT AND NOT contains(CELL::VARCHAR, 'e') \
            THEN regexp_replace(regexp_replace(replace(CELL::VARCHAR, '.', ''), '([0-9])', '\\1.'), '\\.?0*$', '') \
            || printf('e+%02d', strpos(abs(CELL)::VARCHAR, '.') - 2) \
            ELSE regexp_replace(CELL::VARCHAR, '\\.0$', '') END""".replace("LIMIT", exponentFrom).replace("CELL", cell);
    }

    /** Whether DuckDB's own cast keeps every value. */
    public static boolean castsExactly(DataType from, DataType to) {
        return from.sameAs(to) || (isNumber(from) && Widening.covers(to, from));
    }

    /** A cell as another type. DuckDB's casts round, so it raises {@link #INEXACT} unless the result converts back to the cell. */
    public static String converted(String cell, DataType from, DataType to) {
        if (castsExactly(from, to) || (from.values() instanceof Values.Bool && isNumber(to))) {
            return cast(cell, to);
        }
        if (to.sameAs(DuckDbTypes.VARCHAR)) {
            return text(cell, from);
        }
        if (to.sameAs(DuckDbTypes.BLOB)) {
            return "encode(" + text(cell, from) + ")";
        }
        String result = attempt(cell, from, to);
        String proof = from.sameAs(DuckDbTypes.VARCHAR) && to.values() instanceof Values.Decimal
                ? withoutZeros(text(result, to)) + " = " + withoutZeros(cell)
                : attempt(result, to, from) + " = " + cell;
        return "CASE WHEN " + cell + " IS NULL OR " + proof + " THEN " + result + " ELSE error('" + INEXACT + "') END";
    }

    private static String attempt(String cell, DataType from, DataType to) {
        if (to.sameAs(DuckDbTypes.VARCHAR)) {
            return text(cell, from);
        }
        boolean floats = from.values() instanceof Values.Floating && to.values() instanceof Values.Floating;
        return "TRY_" + cast(floats ? cell : text(cell, from), to);
    }

    private static String withoutZeros(String number) {
        return "regexp_replace(" + number + ", '\\.0*$|(\\.[0-9]*[1-9])0*$', '\\1')";
    }

    private static boolean isNumber(DataType type) {
        return Stream.of(Values.Integral.class, Values.Decimal.class, Values.Floating.class)
                .anyMatch(kind -> kind.isInstance(type.values()));
    }

    /** Sums a hash of each row as a PostgreSQL source does, so that equal rows need not be read to be compared. */
    public static String checksum(List<String> texts, String from) {
        String cells = IntStream.range(0, texts.size())
                .mapToObj(i -> texts.get(i) + " AS c" + i)
                .collect(joining(", "));
        String record = IntStream.range(0, texts.size())
                .mapToObj(i -> """
            CASE WHEN regexp_matches(CELL, '^$|["\\\\(),\\s\\x0b]') \
            THEN '"' || regexp_replace(CELL, '["\\\\]', '\\0\\0', 'g') || '"' ELSE CELL END""".replace("CELL", "c" + i))
                .collect(joining(", ',', "));
        return "SELECT count(*), concat(" + sumOfLongs(1) + ", '/', " + sumOfLongs(17)
                + ") FROM (SELECT sha256(concat('(', " + record + ", ')')) AS hash FROM (SELECT " + cells + " FROM "
                + from + "))";
    }

    private static String sumOfLongs(int firstDigit) {
        return "sum(xor(('0x' || substr(hash, " + firstDigit
                + ", 16))::UBIGINT::HUGEINT, 1::HUGEINT << 63) - (1::HUGEINT << 63))";
    }
}
