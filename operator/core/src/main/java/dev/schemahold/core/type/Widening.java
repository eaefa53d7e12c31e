package dev.schemahold.core.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which types contain which. It says no unless it knows better. */
public final class Widening {
    private Widening() {}

    /** Whether every value of {@code narrow} is a value of {@code wide}, and means the same kind of thing there. */
    public static boolean covers(DataType wide, DataType narrow) {
        Values outer = wide.values();
        Values inner = narrow.values();
        if (!wide.limit().isEmpty() && !wide.limit().equals(narrow.limit())) {
            return false;
        }
        if (outer.equals(inner)) {
            return true;
        }
        if (outer instanceof Values.Named) {
            return wide.sameAs(narrow);
        }
        if (outer instanceof Values.Integral to && inner instanceof Values.Integral from) {
            return to.min().compareTo(from.min()) <= 0 && to.max().compareTo(from.max()) >= 0;
        }
        if (outer instanceof Values.Decimal to) {
            return decimalCovers(to, inner);
        }
        if (outer instanceof Values.Floating to) {
            return floatingCovers(to, inner);
        }
        if (outer instanceof Values.Characters to) {
            return charactersCover(to, inner);
        }
        if (outer instanceof Values.Enumeration to && inner instanceof Values.Enumeration from) {
            return to.labels().containsAll(from.labels());
        }
        if (outer instanceof Values.LabelSet to && inner instanceof Values.LabelSet from) {
            return inOrder(from.labels(), to.labels());
        }
        if (outer instanceof Values.Bytes to && inner instanceof Values.Bytes from) {
            return !to.fixed() && (to.length() == null || (from.length() != null && to.length() >= from.length()));
        }
        if (outer instanceof Values.Interval to && inner instanceof Values.Temporal from) {
            return isElapsed(from) && to.fields().isEmpty() && to.precision() >= from.precision();
        }
        if (outer instanceof Values.Bits to && inner instanceof Values.Bits from) {
            return to.varying() && atLeast(to.length(), from.length());
        }
        if (outer instanceof Values.Temporal to && inner instanceof Values.Temporal from) {
            boolean reaches = to.range() == from.range()
                    || (to.range() == Values.Temporal.Range.LENIENT
                            && (isElapsed(to) || from.range() == Values.Temporal.Range.EPOCH));
            return to.form() == from.form() && to.precision() >= from.precision() && reaches;
        }
        if (outer instanceof Values.Interval to && inner instanceof Values.Interval from) {
            return (to.fields().isEmpty() || to.fields().equals(from.fields())) && to.precision() >= from.precision();
        }
        return outer instanceof Values.ArrayOf to
                && inner instanceof Values.ArrayOf from
                && covers(to.element(), from.element());
    }

    /** Whether all of some labels are among the others, in the same order. */
    public static boolean inOrder(List<String> some, List<String> all) {
        return all.stream().filter(some::contains).toList().equals(some);
    }

    /** Whether it is a time that need not lie within one day. */
    public static boolean isElapsed(Values.Temporal moment) {
        return moment.form() == Values.Temporal.Form.TIME && moment.range() == Values.Temporal.Range.LENIENT;
    }

    private static boolean decimalCovers(Values.Decimal to, Values inner) {
        Integer precision = to.precision();
        if (inner instanceof Values.Integral from) {
            int digits = from.max().max(from.min().abs()).toString().length();
            return precision == null || (to.scale() >= 0 && precision - to.scale() >= digits);
        }
        if (!(inner instanceof Values.Decimal from)
                || (from.nan() && !to.nan())
                || (from.infinity() && !to.infinity())) {
            return false;
        }
        return precision == null
                || (from.precision() != null
                        && to.scale() >= from.scale()
                        && precision - to.scale() >= from.precision() - from.scale());
    }

    private static boolean floatingCovers(Values.Floating to, Values inner) {
        if (inner instanceof Values.Integral from) {
            int significand = to.bits() == Float.SIZE ? 24 : 53;
            return from.max().bitLength() <= significand && from.min().bitLength() <= significand;
        }
        return inner instanceof Values.Floating from
                && to.bits() >= from.bits()
                && (to.nonFinite() || !from.nonFinite());
    }

    private static boolean charactersCover(Values.Characters to, Values inner) {
        if (inner instanceof Values.Enumeration from) {
            return from.labels().stream().allMatch(label -> to.holds(label));
        }
        if (inner instanceof Values.LabelSet from) {
            return to.holds(String.join(",", from.labels()));
        }
        return inner instanceof Values.Characters from
                && hasRoom(to, from)
                && (from.padded() || !to.padded())
                && (to.nul() || !from.nul());
    }

    private static boolean hasRoom(Values.Characters to, Values.Characters from) {
        long characters = Math.min(
                from.length() == null ? Long.MAX_VALUE : from.length(),
                from.bytes() == null ? Long.MAX_VALUE : from.bytes());
        long bytes = from.length() != null ? 4L * from.length() : characters;
        return (to.length() == null || to.length() >= characters) && (to.bytes() == null || to.bytes() >= bytes);
    }

    private static boolean atLeast(@Nullable Integer limit, @Nullable Integer other) {
        return limit == null || (other != null && limit >= other);
    }
}
