package dev.schemahold.connectors.iceberg.type;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.spi.value.Epoch;
import dev.schemahold.spi.value.Hex;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

/** Takes values between their text form and the library's own, in which a date is a number of days and a time one of microseconds. */
public final class Cells {

    private static final DateTimeFormatter CLOCK = new DateTimeFormatterBuilder()
            .appendPattern("HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.ROOT);

    /** So many always fit in a long. */
    public static final int LONG_DIGITS = 18;

    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> 10 * power).limit(LONG_DIGITS + 1).toArray();

    private Cells() {}

    /** The value of a cell that is not NULL. The commonest values are read from its bytes. */
    public static Object parse(Type type, Row row, int cell) {
        Type.TypeID id = type.typeId();
        if (id == Type.TypeID.BOOLEAN) {
            return row.data()[row.offset(cell)] == 't';
        }
        if (id == Type.TypeID.TIMESTAMP) {
            return Epoch.micros(row, cell);
        }
        if (id == Type.TypeID.DATE) {
            return Epoch.days(row, cell);
        }
        if (id == Type.TypeID.INTEGER || id == Type.TypeID.LONG || id == Type.TypeID.DECIMAL) {
            int scale = id == Type.TypeID.DECIMAL ? ((Types.DecimalType) type).scale() : 0;
            long digits = digits(row.data(), row.offset(cell), row.length(cell), scale);
            if (digits != NOT_PLAIN) {
                return switch (id) {
                    case INTEGER -> Math.toIntExact(digits);
                    case LONG -> digits;
                    default -> BigDecimal.valueOf(digits, scale);
                };
            }
        }
        return parse(type, row.required(cell));
    }

    /** The number that Parquet stores for a cell with a whole number, a date, a time or a short decimal. It throws rather than round. */
    public static long number(Type type, Row row, int cell) {
        Type.TypeID id = type.typeId();
        if (id == Type.TypeID.TIMESTAMP) {
            return Epoch.micros(row, cell);
        }
        if (id == Type.TypeID.INTEGER || id == Type.TypeID.LONG || id == Type.TypeID.DECIMAL) {
            int scale = type instanceof Types.DecimalType decimal ? decimal.scale() : 0;
            long digits = digits(row.data(), row.offset(cell), row.length(cell), scale);
            if (digits != NOT_PLAIN) {
                return id == Type.TypeID.INTEGER ? Math.toIntExact(digits) : within(type, digits);
            }
        }
        return number(type, parse(type, row, cell));
    }

    /** The same for such a value. */
    public static long number(Type type, Object value) {
        if (type instanceof Types.DecimalType decimal) {
            return within(
                    type,
                    ((BigDecimal) value)
                            .setScale(decimal.scale(), RoundingMode.UNNECESSARY)
                            .unscaledValue()
                            .longValueExact());
        }
        return type.typeId() == Type.TypeID.INTEGER || type.typeId() == Type.TypeID.DATE
                ? ((Integer) value).longValue()
                : (Long) value;
    }

    private static long within(Type type, long digits) {
        if (type instanceof Types.DecimalType decimal && Math.absExact(digits) >= POWERS_OF_TEN[decimal.precision()]) {
            throw new ArithmeticException("A value has too many digits for " + type);
        }
        return digits;
    }

    /** The digits of a short number that has just so many after its point, or else {@link #NOT_PLAIN}. */
    private static long digits(byte[] text, int offset, int length, int scale) {
        int end = offset + length;
        int point = scale == 0 ? -1 : end - scale - 1;
        if (length > LONG_DIGITS || (scale > 0 && (point <= offset || text[point] != '.'))) {
            return NOT_PLAIN;
        }
        boolean negative = text[offset] == '-';
        long digits = 0;
        for (int at = negative ? offset + 1 : offset; at < end; at++) {
            if (at != point) {
                if (text[at] < '0' || text[at] > '9') {
                    return NOT_PLAIN;
                }
                digits = 10 * digits + text[at] - '0';
            }
        }
        return negative ? -digits : digits;
    }

    /** The value of a text that fits the type. It throws rather than round. */
    public static Object parse(Type type, String text) {
        return switch (type.typeId()) {
            case BOOLEAN -> text.equals("t");
            case INTEGER -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> new BigDecimal(text).setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
            case DATE -> Epoch.days(Row.of(text), 0);
            case TIME -> DateTimeUtil.microsFromTime(LocalTime.parse(text));
            case TIMESTAMP -> Epoch.micros(Row.of(text), 0);
            case STRING -> text;
            case UUID -> UUID.fromString(text);
            case BINARY, FIXED -> ByteBuffer.wrap(Hex.bytes(text));
            default -> VariantCells.parse(type, text);
        };
    }

    public static String format(Type type, Object value) {
        return switch (type.typeId()) {
            case BOOLEAN -> (Boolean) value ? "t" : "f";
            case INTEGER, LONG, STRING, UUID -> value.toString();
            case FLOAT -> floating(value.toString(), 6);
            case DOUBLE -> floating(value.toString(), 15);
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case DATE -> dated(DateTimeUtil.dateFromDays((Integer) value), "");
            case TIME -> CLOCK.format(DateTimeUtil.timeFromMicros((Long) value));
            case TIMESTAMP -> {
                LocalDateTime moment = DateTimeUtil.timestampFromMicros((Long) value);
                yield dated(
                        moment.toLocalDate(),
                        " " + CLOCK.format(moment) + (((Types.TimestampType) type).shouldAdjustToUTC() ? "+00" : ""));
            }
            case BINARY, FIXED -> Hex.of(ByteBuffers.toByteArray((ByteBuffer) value));
            default -> VariantCells.format(type, value);
        };
    }

    private static String dated(LocalDate day, String clock) {
        if (day.getYear() > 0) {
            return day.toString().replace("+", "") + clock;
        }
        return String.format(
                Locale.ROOT, "%04d-%02d-%02d%s BC", 1 - day.getYear(), day.getMonthValue(), day.getDayOfMonth(), clock);
    }

    /** Java's digits in PostgreSQL's notation, which has an exponent from this power of ten on. */
    private static String floating(String digits, int exponentFrom) {
        if (!Canonical.isFinite(digits) || digits.equals("-0.0")) {
            return digits.replace(".0", "");
        }
        BigDecimal number = new BigDecimal(digits).stripTrailingZeros();
        int exponent = number.precision() - number.scale() - 1;
        return exponent >= -4 && exponent < exponentFrom
                ? number.toPlainString()
                : number.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
