package dev.schemahold.spi.value;

import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;

/** Values kept as characters. */
final class TextFits {
    private TextFits() {}

    static ValueFit characters(Values source, Values.Characters target) {
        if (source instanceof Values.Characters from && from.padded()) {
            return value -> {
                String bare = Canonical.of(from, value);
                return target.holds(bare) ? bare : null;
            };
        }
        boolean nul = Fits.mayHaveNul(source);
        if (target.length() == null && target.bytes() == null && !target.padded() && (target.nul() || !nul)) {
            return ValueFit.ALWAYS;
        }
        return Fits.when(value -> target.holds(value));
    }
}
