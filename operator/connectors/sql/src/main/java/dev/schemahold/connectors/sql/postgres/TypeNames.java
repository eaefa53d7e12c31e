package dev.schemahold.connectors.sql.postgres;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The built-in types that mean the same in every database, spelled as {@code format_type} spells them. */
public final class TypeNames {
    public static final String DIALECT = "postgres";

    public static final int MOST_DIGITS = 1000;
    public static final int LONGEST_STRING = 10_485_760;
    public static final int MICROSECONDS = 6;

    private static final Pattern ARRAY = Pattern.compile("(.+?)(?:(?:\\[[0-9]*+])++| array(?:\\[[0-9]+])?)");
    private static final Pattern SCALAR = Pattern.compile("(?<name>\"char\"|\"bit\"|[a-z][a-z0-9_ ]*)"
            + "(\\((?<size>[0-9]{1,9})(,(?<scale>-?[0-9]{1,4}))?\\))?(?<zone> with(out)? time zone)?");
    private static final Pattern INTERVAL = Pattern.compile("interval(?: (year|month|day|hour|minute|second"
            + "|year to month|day to (?:hour|minute|second)|hour to (?:minute|second)|minute to second))?");
    private static final Set<String> NAMED = Set.of(("uuid json jsonb jsonpath xml money inet cidr macaddr macaddr8 "
                    + "point line lseg box path polygon circle tsvector tsquery "
                    + "int4range int8range numrange tsrange tstzrange daterange "
                    + "int4multirange int8multirange nummultirange tsmultirange tstzmultirange datemultirange "
                    + "oid xid xid8 cid tid pg_lsn pg_snapshot txid_snapshot name \"char\" int2vector oidvector refcursor")
            .split(" ", -1));

    private TypeNames() {}

    /** The type with this spelling, or null when it is none of them. */
    public static @Nullable DataType read(String spelling) {
        String text = spelling.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\s+", " ")
                .replaceAll(" ?([(,\\[]) ?", "$1")
                .replaceAll(" ([)\\]])", "$1")
                .replaceAll("\\)(?=[a-z])", ") ")
                .replaceFirst("^pg_catalog\\.", "");
        Matcher array = ARRAY.matcher(text);
        if (!array.matches()) {
            return scalar(text);
        }
        DataType element = scalar(array.group(1));
        return element == null ? null : arrayOf(element);
    }

    public static DataType known(String spelling) {
        return requireNonNull(read(spelling), spelling);
    }

    public static DataType arrayOf(DataType element) {
        String sql = element.sql() + "[]";
        // Boxes are separated by semicolons, so their arrays do not have the text form of all others.
        return type(sql, element.sql().equals("box") ? new Values.Named(sql) : new Values.ArrayOf(element));
    }

    /** The type without any length, to which a cast cannot silently cut a value short. */
    public static String withoutLength(DataType type) {
        if (type.values() instanceof Values.ArrayOf array) {
            return array.element().values() instanceof Values.ArrayOf
                    ? type.sql()
                    : withoutLength(array.element()) + "[]";
        }
        if (type.values() instanceof Values.Characters characters && characters.length() != null) {
            return characters.padded() ? "bpchar" : "character varying";
        }
        if (type.values() instanceof Values.Bits bits) {
            return bits.varying() ? "bit varying" : "\"bit\"";
        }
        return type.sql();
    }

    public static DataType type(String sql, Values values) {
        return new DataType(DIALECT, sql, values);
    }

    private static @Nullable DataType scalar(String text) {
        Matcher parts = SCALAR.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String name = parts.group("name") + Objects.requireNonNullElse(parts.group("zone"), "");
        Integer size = parts.group("size") == null ? null : Integer.valueOf(parts.group("size"));
        String scale = parts.group("scale");
        if (name.equals("numeric") || name.equals("decimal") || name.equals("dec")) {
            return numeric(size, scale == null ? 0 : Integer.parseInt(scale));
        }
        if (scale != null) {
            return null;
        }
        return switch (name) {
            case "character varying", "char varying", "varchar" -> characters("character varying", size, false);
            case "character", "char" -> characters("character", size == null ? 1 : size, true);
            case "bpchar" -> characters(size == null ? "bpchar" : "character", size, true);
            case "bit" -> bits("bit", size == null ? 1 : size, false);
            case "\"bit\"" -> bits(size == null ? name : "bit", size, false);
            case "bit varying", "varbit" -> bits("bit varying", size, true);
            case "float" ->
                size != null && (size < 1 || size > 53) ? null : plain(size != null && size <= 24 ? "real" : "float8");
            case "time", "time without time zone" ->
                moment("time%s without time zone", Values.Temporal.Form.TIME, size);
            case "timetz", "time with time zone" ->
                moment("time%s with time zone", Values.Temporal.Form.TIME_WITH_ZONE, size);
            case "timestamp", "timestamp without time zone" ->
                moment("timestamp%s without time zone", Values.Temporal.Form.TIMESTAMP, size);
            case "timestamptz", "timestamp with time zone" ->
                moment("timestamp%s with time zone", Values.Temporal.Form.INSTANT, size);
            default -> name.startsWith("interval") ? interval(name, size) : size == null ? plain(name) : null;
        };
    }

    private static @Nullable DataType plain(String name) {
        return switch (name) {
            case "boolean", "bool" -> type("boolean", new Values.Bool());
            case "smallint", "int2" -> type("smallint", Values.Integral.signed(16));
            case "integer", "int", "int4" -> type("integer", Values.Integral.signed(32));
            case "bigint", "int8" -> type("bigint", Values.Integral.signed(64));
            case "real", "float4" -> type("real", new Values.Floating(32, true));
            case "double precision", "float8" -> type("double precision", new Values.Floating(64, true));
            case "text" -> type(name, Values.Characters.UNBOUNDED);
            case "bytea" -> type(name, new Values.Bytes());
            case "date" -> type(name, new Values.Temporal(Values.Temporal.Form.DATE, 0));
            default -> NAMED.contains(name) ? type(name, new Values.Named(name)) : null;
        };
    }

    private static @Nullable DataType numeric(@Nullable Integer precision, int scale) {
        if (precision == null) {
            return type("numeric", new Values.Decimal(null, 0, true, true));
        }
        return precision < 1 || precision > MOST_DIGITS || Math.abs(scale) > MOST_DIGITS
                ? null
                : type("numeric(" + precision + "," + scale + ")", new Values.Decimal(precision, scale, true, false));
    }

    private static @Nullable DataType characters(String name, @Nullable Integer length, boolean padded) {
        return length != null && (length < 1 || length > LONGEST_STRING)
                ? null
                : type(name + modifier(length), new Values.Characters(length, padded, false));
    }

    private static @Nullable DataType bits(String name, @Nullable Integer length, boolean varying) {
        return length != null && (length < 1 || length > LONGEST_STRING * Byte.SIZE)
                ? null
                : type(name + modifier(length), new Values.Bits(length, varying));
    }

    private static @Nullable DataType moment(String template, Values.Temporal.Form form, @Nullable Integer precision) {
        int digits = precision == null ? MICROSECONDS : precision;
        return digits > MICROSECONDS
                ? null
                : type(template.replace("%s", modifier(precision)), new Values.Temporal(form, digits));
    }

    private static @Nullable DataType interval(String name, @Nullable Integer precision) {
        Matcher parts = INTERVAL.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        String fields = Objects.requireNonNullElse(parts.group(1), "");
        boolean seconds = fields.isEmpty() || fields.endsWith("second");
        if (precision != null && (!seconds || precision > MICROSECONDS)) {
            return null;
        }
        int digits = precision != null ? precision : seconds ? MICROSECONDS : 0;
        return type(name + modifier(precision), new Values.Interval(fields, digits));
    }

    private static String modifier(@Nullable Integer size) {
        return size == null ? "" : "(" + size + ")";
    }
}
