package dev.schemahold.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The set of values that a type can hold.
 *
 * <p>A value travels as UTF-8 text in one form, whichever database it came from and whether by snapshot or by log:
 * PostgreSQL's output with {@code TimeZone=UTC}, {@code DateStyle=ISO}, {@code IntervalStyle=postgres},
 * {@code bytea_output=hex}, {@code lc_monetary=C} and shortest exact floats. Text may also hold NUL, and then also be
 * {@code Undecoded}.
 */
public sealed interface Values {
    /** {@code t} or {@code f}. */
    record Bool() implements Values {}

    record Integral(BigInteger min, BigInteger max) implements Values {
        public static Integral signed(int bits) {
            BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
            return new Integral(half.negate(), half.subtract(BigInteger.ONE));
        }
    }

    /**
     * Exact decimals.
     *
     * @param precision null when unconstrained, and the scale then means nothing
     * @param scale may be negative, or greater than the precision
     */
    record Decimal(@Nullable Integer precision, int scale, boolean nan, boolean infinity) implements Values {}

    /** IEEE 754, 32 or 64 bits. */
    record Floating(int bits, boolean nonFinite) implements Values {}

    /**
     * Characters.
     *
     * @param length the most code points, or null for no limit
     * @param padded whether trailing spaces carry no meaning, as in {@code char(n)}
     * @param bytes the most that its UTF-8 may take, where that is a limit of its own
     */
    record Characters(
            @Nullable Integer length,
            boolean padded,
            boolean nul,
            @Nullable Long bytes) implements Values {
        public Characters(@Nullable Integer length, boolean padded, boolean nul) {
            this(length, padded, nul, null);
        }

        public static final Characters UNBOUNDED = new Characters(null, false, false);

        public boolean holds(String value) {
            return (length == null || value.codePointCount(0, value.length()) <= length)
                    && (bytes == null || value.getBytes(UTF_8).length <= bytes)
                    && !(padded && value.endsWith(" "))
                    && (nul || value.indexOf('\0') < 0);
        }
    }

    /** One of the labels. */
    record Enumeration(List<String> labels) implements Values {}

    /** Any of the labels, in their order, with commas between. */
    record LabelSet(List<String> labels) implements Values {}

    /** {@code \x} and hex digits: exactly {@code length} bytes when fixed, and otherwise at most so many (null for no limit). */
    record Bytes(@Nullable Long length, boolean fixed) implements Values {
        public Bytes() {
            this(null, false);
        }
    }

    /** Strings of 0 and 1: exactly {@code length} of them, or at most so many when varying (null for no limit). */
    record Bits(@Nullable Integer length, boolean varying) implements Values {}

    /** A date or time with {@code precision} digits of fractional seconds. */
    record Temporal(Form form, int precision, Range range) implements Values {
        public Temporal(Form form, int precision) {
            this(form, precision, Range.CALENDAR);
        }

        /** Which dates and times there are. */
        public enum Range {
            /** Real days of any year, BC and infinity too; and times of day. */
            CALENDAR,
            /** Years 0000 to 9999 with any month to 12 and day to 31, zero too; and times within 839 hours of zero. */
            LENIENT,
            /** From 1970 to January 2038, and the date that is all zeros. */
            EPOCH
        }

        public enum Form {
            DATE,
            TIME,
            TIME_WITH_ZONE,
            TIMESTAMP,
            INSTANT
        }
    }

    /** A span of time; {@code fields} is empty, or a restriction such as {@code day to second}. */
    record Interval(String fields, int precision) implements Values {}

    /** An array, of any number of dimensions. */
    record ArrayOf(DataType element) implements Values {}

    /** Values that only a type of the same name is known to hold, such as {@code uuid} or {@code jsonb}. */
    record Named(String name) implements Values {}
}
