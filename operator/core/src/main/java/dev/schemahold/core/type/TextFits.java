package dev.schemahold.core.type;

import java.nio.charset.StandardCharsets;

/** Values kept as characters. */
final class TextFits {
    private TextFits() {}

    static ValueFit characters(Values source, Values.Characters target) {
        if (source instanceof Values.Characters from && from.padded()) {
            return value -> {
                String bare = withoutPadding(value);
                return holds(target, bare) ? bare : null;
            };
        }
        boolean nul = Fits.mayHaveNul(source);
        if (target.length() == null && target.bytes() == null && !target.padded() && (target.nul() || !nul)) {
            return ValueFit.ALWAYS;
        }
        return Fits.when(value -> holds(target, value));
    }

    static boolean holds(Values.Characters target, String value) {
        return (target.length() == null || value.codePointCount(0, value.length()) <= target.length())
                && (target.bytes() == null || value.getBytes(StandardCharsets.UTF_8).length <= target.bytes())
                && !(target.padded() && value.endsWith(" "))
                && (target.nul() || value.indexOf('\0') < 0);
    }

    static String withoutPadding(String value) {
        int end = value.length();
        while (end > 0 && value.charAt(end - 1) == ' ') {
            end--;
        }
        return value.substring(0, end);
    }
}
