package dev.schemahold.connectors.iceberg.type;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.value.Amounts;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Iceberg's types as the planner knows them. One whose values are not known is kept in a user's column, and takes no source's. */
public final class IcebergTypes {

    public static final String DIALECT = "iceberg";
    public static final DataType STRING = of(Types.StringType.get());
    static final DataType BINARY = of(Types.BinaryType.get());

    private static final int MOST_DIGITS = 38;
    private static final Pattern DECIMAL = Pattern.compile("(?:decimal|numeric)\\(([0-9]{1,2})(?:,([0-9]{1,2}))?\\)");
    private static final Pattern FIXED = Pattern.compile("fixed[\\[(]([1-9][0-9]{0,5})[\\])]");

    /** What a source's type may map to, the narrower first. {@code time} and {@code uuid} are left out, as not every reader has them. */
    private static final List<DataType> USUAL = Stream.of(
                    "boolean", "int", "long", "float", "double", "date", "timestamp", "timestamptz", "binary")
            .map(name -> of(Types.fromPrimitiveString(name)))
            .toList();

    private IcebergTypes() {}

    public static DataType of(Type type) {
        String sql = type instanceof Types.DecimalType decimal
                ? "decimal(" + decimal.precision() + "," + decimal.scale() + ")"
                : type.toString();
        return new DataType(DIALECT, sql, values(type));
    }

    private static Values values(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> new Values.Bool();
            case INTEGER -> Values.Integral.signed(Integer.SIZE);
            case LONG -> Values.Integral.signed(Long.SIZE);
            case FLOAT -> new Values.Floating(Float.SIZE, true);
            case DOUBLE -> new Values.Floating(Double.SIZE, true);
            case DECIMAL ->
                new Values.Decimal(
                        ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale(), false, false);
            case DATE -> new Values.Temporal(Values.Temporal.Form.DATE, 0);
            case TIME -> new Values.Temporal(Values.Temporal.Form.TIME, 6);
            case TIMESTAMP ->
                new Values.Temporal(
                        ((Types.TimestampType) type).shouldAdjustToUTC()
                                ? Values.Temporal.Form.INSTANT
                                : Values.Temporal.Form.TIMESTAMP,
                        6);
            case STRING -> new Values.Characters(null, false, true);
            case UUID -> new Values.Named("uuid");
            case BINARY -> new Values.Bytes();
            case FIXED -> new Values.Bytes((long) ((Types.FixedType) type).length(), true);
            default -> new Values.Named(DIALECT + " " + type);
        };
    }

    /** The library's own form of a type that {@link #map} or {@link #read} gave. */
    public static Type.PrimitiveType type(DataType type) {
        return Types.fromPrimitiveString(type.sql());
    }

    /** Reads a type that can be written, in Iceberg's spelling or in SQL's. */
    public static Optional<DataType> read(String sql) {
        String name =
                sql.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ").replaceAll(" ?([(,)]) ?", "$1");
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return decimal(
                    Integer.parseInt(decimal.group(1)), Integer.parseInt(requireNonNullElse(decimal.group(2), "0")));
        }
        Matcher fixed = FIXED.matcher(name);
        if (fixed.matches()) {
            return Optional.of(of(Types.FixedType.ofLength(Integer.parseInt(fixed.group(1)))));
        }
        String own = switch (name) {
            case "boolean",
                    "int",
                    "long",
                    "float",
                    "double",
                    "date",
                    "time",
                    "timestamp",
                    "timestamptz",
                    "string",
                    "uuid",
                    "binary" -> name;
            case "bool" -> "boolean";
            case "integer" -> "int";
            case "bigint" -> "long";
            case "real" -> "float";
            case "double precision" -> "double";
            case "timestamp_ntz", "timestamp without time zone" -> "timestamp";
            case "timestamp with time zone" -> "timestamptz";
            case "text", "varchar" -> "string";
            default -> null;
        };
        return Optional.ofNullable(own).map(Types::fromPrimitiveString).map(IcebergTypes::of);
    }

    /** The usual type for a source's, or else text. */
    public static DataType map(DataType source) {
        if (source.dialect().equals(DIALECT)) {
            return source;
        }
        Values values = (Amounts.areIn(source) ? Amounts.asDecimals(source) : source).values();
        if (values instanceof Values.Decimal decimal && decimal.precision() != null) {
            int scale = Math.max(0, decimal.scale());
            return decimal(Math.max(0, decimal.precision() - decimal.scale()) + scale, scale)
                    .orElse(STRING);
        }
        return USUAL.stream()
                .filter(type -> suits(type, values))
                .findFirst()
                .or(() -> values instanceof Values.Integral whole
                        ? decimal(whole.max().toString().length(), 0)
                        : Optional.empty())
                .orElse(STRING);
    }

    private static boolean suits(DataType type, Values source) {
        if (source instanceof Values.Temporal from && type.values() instanceof Values.Temporal to) {
            return from.form() == to.form();
        }
        return type.values().getClass() == source.getClass() && Widening.covers(type, DataType.of(source));
    }

    /** Whether Iceberg changes a column from one to the other without touching its files. */
    public static boolean promotes(DataType from, DataType to) {
        return from.sameAs(to) || (read(from.sql()).isPresent() && TypeUtil.isPromotionAllowed(type(from), type(to)));
    }

    private static Optional<DataType> decimal(int precision, int scale) {
        return precision < 1 || precision > MOST_DIGITS || scale > precision
                ? Optional.empty()
                : Optional.of(of(Types.DecimalType.of(precision, scale)));
    }
}
