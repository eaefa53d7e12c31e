package dev.schemahold.core.type;

/** The two ways in which a decimal is stored that are not its own digits. */
public final class Decimals {
    /** One text for equal numbers, for a key. */
    public static final ValueFit CANONICAL = value -> Canonical.of(new Values.Decimal(null, 0, true, true), value);

    private Decimals() {}

    /** Whether a source's type is a decimal that has no precision, or more than the type that it maps to could keep. */
    public static boolean isWide(DataType source, DataType mapped) {
        return source.values() instanceof Values.Decimal decimal
                && (decimal.precision() == null || !(mapped.values() instanceof Values.Decimal));
    }

    /** The nearest float: the largest for what is larger, and zero for what is too small. NaN and infinity stay, or do not fit. */
    public static ValueFit nearest(Values.Floating to) {
        return value -> {
            if (!Canonical.isFinite(value)) {
                return to.nonFinite() ? value : null;
            }
            // Adding zero turns a negative zero into the plain one.
            return to.bits() == Float.SIZE
                    ? Float.toString(
                            Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, Float.parseFloat(value))) + 0f)
                    : Double.toString(
                            Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, Double.parseDouble(value))) + 0d);
        };
    }
}
