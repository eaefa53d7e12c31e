package dev.schemahold.connectors.debezium;

import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Floats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Function;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Whole numbers, floats, and decimals in each {@code decimal.handling.mode}. */
final class Numbers {
    private static final String DECIMALS = "(NUMERIC|DECIMAL|DEC|FIXED|NUMBER|MONEY|SMALLMONEY)( UNSIGNED)?";

    /** A double gives back any decimal of so many digits. */
    private static final int DOUBLE_DIGITS = 15;

    /** The most that PostgreSQL lets a column declare. Its driver gives an unconstrained one more, or none. */
    private static final int MOST_DIGITS = 1000;

    private Numbers() {}

    /** Null for a field that is no number. */
    static @Nullable Decoding decoding(Schema field, ColumnType column) {
        if (Decimal.LOGICAL_NAME.equals(field.name())) {
            Integer precision = ColumnType.number(field, "connect.decimal.precision");
            return decimal(
                    column,
                    values(precision, ColumnType.number(field, Decimal.SCALE_FIELD), false),
                    BigDecimal.class::cast);
        } else if ("io.debezium.data.VariableScaleDecimal".equals(field.name())) {
            return decimal(column, values(null, null, false), Numbers::variableScale)
                    .losing(
                            column.vendor() == Vendor.POSTGRESQL
                                    ? "trailing zeros are dropped. Set decimal.handling.mode=string and column.propagate.source.type=.*"
                                    : null);
        }
        return switch (field.type()) {
            case INT8 -> whole(column, Byte.SIZE);
            case INT16 -> whole(column, Short.SIZE);
            case INT32 -> whole(column, Integer.SIZE);
            case INT64 -> whole(column, Long.SIZE);
            case FLOAT32 -> floating(column, Float.SIZE);
            case FLOAT64 -> column.is(DECIMALS) ? decimalAsDouble(column) : floating(column, Double.SIZE);
            case STRING -> column.is(DECIMALS) ? decimalAsString(column) : null;
            default -> null;
        };
    }

    private static BigDecimal variableScale(Object value) {
        Struct parts = (Struct) value;
        return new BigDecimal(new BigInteger(Strings.bytes(parts.getWithoutDefault("value"))), (Integer)
                parts.getWithoutDefault("scale"));
    }

    private static Values.Decimal values(@Nullable Integer precision, @Nullable Integer scale, boolean special) {
        return precision == null
                        || precision < 1
                        || precision > MOST_DIGITS
                        || scale == null
                        || Math.abs((long) scale) > MOST_DIGITS
                ? new Values.Decimal(null, 0, special, special)
                : new Values.Decimal(precision, scale, special, false);
    }

    private static Values.Decimal declared(ColumnType column) {
        boolean money = column.is(Vendor.POSTGRESQL, "MONEY");
        return values(money ? null : column.length(), column.scale(), column.vendor() == Vendor.POSTGRESQL);
    }

    private static Decoding decimal(ColumnType column, Values.Decimal values, Function<Object, BigDecimal> number) {
        return new Decoding(values, value -> text(number.apply(value), values))
                .losing(
                        column.is(Vendor.POSTGRESQL, "MONEY")
                                ? "amounts are rounded to money.fraction.digits, which must be at least the currency's"
                                : null);
    }

    /** It fails rather than round. */
    private static String text(BigDecimal number, Values.Decimal values) {
        if (Math.abs((long) number.scale()) > 1 << 18) {
            throw new ArithmeticException("No database has such a scale");
        }
        return (values.precision() == null ? number : number.setScale(values.scale(), RoundingMode.UNNECESSARY))
                .toPlainString();
    }

    private static Decoding decimalAsString(ColumnType column) {
        Values.Decimal values = declared(column);
        return new Decoding(values, value -> switch ((String) value) {
            case "NAN" -> "NaN";
            case "POSITIVE_INFINITY" -> "Infinity";
            case "NEGATIVE_INFINITY" -> "-Infinity";
            default -> text(new BigDecimal((String) value), values);
        });
    }

    private static Decoding decimalAsDouble(ColumnType column) {
        Values.Decimal values = declared(column);
        if (values.precision() == null || values.precision() > DOUBLE_DIGITS) {
            return floating(column, Double.SIZE)
                    .losing("decimal.handling.mode=double keeps about 15 digits. Set it to precise or string");
        }
        return new Decoding(values, value -> {
            String shortest = Floats.text((Double) value, Double.SIZE);
            return Canonical.isFinite(shortest) ? text(new BigDecimal(shortest), values) : shortest;
        });
    }

    private static Decoding floating(ColumnType column, int bits) {
        boolean finite = column.vendor() == Vendor.MYSQL || column.vendor() == Vendor.SQLSERVER;
        return new Decoding(
                new Values.Floating(bits, !finite), value -> Floats.text(((Number) value).doubleValue(), bits));
    }

    private static Decoding whole(ColumnType column, int bits) {
        if (bits == Long.SIZE && column.is(Vendor.MYSQL, "(BIGINT|INT8) UNSIGNED|SERIAL")) {
            // The default bigint.unsigned.handling.mode wraps around, and so keeps every bit.
            return new Decoding(unsigned(bits), value -> Long.toUnsignedString((Long) value));
        }
        boolean mayWrap = bits == Long.SIZE && column.vendor() == Vendor.MYSQL && !column.isKnown();
        return new Decoding(range(column, bits), Object::toString)
                .losing(
                        mayWrap
                                ? "if it is BIGINT UNSIGNED, bigint.unsigned.handling.mode=long makes its upper half negative. Set column.propagate.source.type=.*"
                                : null);
    }

    private static Values.Integral range(ColumnType column, int bits) {
        if (column.is(Vendor.SQLSERVER, "TINYINT( IDENTITY)?") || column.is(Vendor.MYSQL, "(TINYINT|INT1) UNSIGNED")) {
            return unsigned(Byte.SIZE);
        } else if (column.is(Vendor.MYSQL, "TINYINT|INT1|BOOL|BOOLEAN")) {
            return Values.Integral.signed(Byte.SIZE);
        } else if (column.is(Vendor.MYSQL, "(SMALLINT|INT2) UNSIGNED")) {
            return unsigned(Short.SIZE);
        } else if (column.is(Vendor.MYSQL, "(INT|INTEGER|INT4) UNSIGNED") || column.is(Vendor.POSTGRESQL, "OID")) {
            return unsigned(Integer.SIZE);
        }
        return Values.Integral.signed(bits);
    }

    private static Values.Integral unsigned(int bits) {
        return new Values.Integral(
                BigInteger.ZERO, BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
    }
}
