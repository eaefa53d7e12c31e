package dev.schemahold.spi.value;

import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers into whole, decimal and floating types. */
final class NumberFits {
    /** A number as it would be written back. "007" and "+1" say more than their numbers do. */
    private static final Pattern PLAIN = Pattern.compile("(?!-0(\\.0*)?$)-?(0|[1-9][0-9]{0,999})(\\.[0-9]{1,1000})?");

    private static final String NAN = "NaN";

    private NumberFits() {}

    static boolean isNumber(Values values) {
        return values instanceof Values.Integral
                || values instanceof Values.Decimal
                || values instanceof Values.Floating;
    }

    static ValueFit between(Values source, Values target) {
        boolean text = source instanceof Values.Characters;
        if (!text && !isNumber(source)) {
            return ValueFit.NEVER;
        }
        return value -> {
            if (!Canonical.isFinite(value)) {
                return takesNonFinite(target, value) ? value : null;
            }
            if (source instanceof Values.Floating from && target instanceof Values.Floating to) {
                return betweenFloats(value, from, to);
            }
            if ((text && !PLAIN.matcher(value).matches()) || value.equals("-0")) {
                return null;
            }
            return into(target, new BigDecimal(value));
        };
    }

    private static boolean takesNonFinite(Values target, String value) {
        if (target instanceof Values.Decimal decimal) {
            return value.equals(NAN) ? decimal.nan() : decimal.infinity();
        }
        return target instanceof Values.Floating floating && floating.nonFinite();
    }

    private static @Nullable String betweenFloats(String value, Values.Floating from, Values.Floating to) {
        double number = from.bits() == Float.SIZE ? Float.parseFloat(value) : Double.parseDouble(value);
        if (to.bits() == Double.SIZE) {
            return Double.toString(number);
        }
        return (float) number == number ? Float.toString((float) number) : null;
    }

    private static @Nullable String into(Values target, BigDecimal number) {
        BigDecimal bare = number.stripTrailingZeros();
        if (target instanceof Values.Integral whole) {
            boolean fits = bare.scale() <= 0
                    && bare.compareTo(new BigDecimal(whole.min())) >= 0
                    && bare.compareTo(new BigDecimal(whole.max())) <= 0;
            return fits ? bare.toPlainString() : null;
        }
        if (target instanceof Values.Decimal decimal) {
            boolean fits = decimal.precision() == null
                    || bare.signum() == 0
                    || (bare.scale() <= decimal.scale()
                            && bare.precision() - bare.scale() <= decimal.precision() - decimal.scale());
            return fits ? number.toPlainString() : null;
        }
        // A decimal of up to 6 or 15 digits always reads back from a float as it was written.
        boolean single = target instanceof Values.Floating floating && floating.bits() == Float.SIZE;
        int exponent = Math.abs(bare.precision() - bare.scale());
        boolean fits = single ? bare.precision() <= 6 && exponent <= 36 : bare.precision() <= 15 && exponent <= 306;
        return fits ? bare.toString() : null;
    }
}
