package dev.schemahold.engine.state;

import java.security.SecureRandom;
import java.util.Locale;

/** Random names. */
public final class Tokens {
    private static final String ALPHABET = "bcdfghjklmnpqrstvwxz23456789";
    private static final int HOLD_PREFIX_LENGTH = 56;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Tokens() {}

    public static String random(int length) {
        StringBuilder token = new StringBuilder();
        RANDOM.ints(length, 0, ALPHABET.length()).forEach(index -> token.append(ALPHABET.charAt(index)));
        return token.toString();
    }

    /** A hold's name has these parts, and a random end so that it is never used again. */
    public static String holdName(String... parts) {
        String prefix = slug(String.join("-", parts), '-', HOLD_PREFIX_LENGTH);
        return (prefix.isEmpty() ? "hold" : prefix) + "-" + random(6);
    }

    /** The text as lower-case letters and digits with single separators between them, cut to a length. */
    public static String slug(String text, char separator, int length) {
        String slug =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ").strip();
        return slug.substring(0, Math.min(length, slug.length())).strip().replace(' ', separator);
    }
}
