package dev.schemahold.core.settings;

import org.jspecify.annotations.Nullable;

/**
 * Hides a column's values before they leave the process. NULL stays NULL.
 *
 * @param key the secret of {@link Kind#HASH}
 */
public record Mask(Kind kind, @Nullable String key) {
    public static final String REDACTED = "[redacted]";

    public enum Kind {
        /** Every value becomes {@code [redacted]}. */
        REDACT,
        /** Every value becomes the hex digits of its HMAC-SHA256. */
        HASH
    }

    /** Shows no key. */
    @Override
    public String toString() {
        return kind.name();
    }
}
