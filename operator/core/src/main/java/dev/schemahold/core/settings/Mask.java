package dev.schemahold.core.settings;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Hides a column's values before they leave the process. NULL stays NULL.
 *
 * @param key the secret of {@link Kind#HASH}
 */
public record Mask(Kind kind, @Nullable String key) {
    public static final String REDACTED = "[redacted]";

    private static final Pattern HASHED = Pattern.compile("[0-9a-f]{64}");

    /** Whether a mask of either kind can have written this text. */
    public static boolean mayHaveWritten(String value) {
        return value.equals(REDACTED) || HASHED.matcher(value).matches();
    }

    public enum Kind {
        /** Every value becomes {@code [redacted]}. */
        REDACT("REDACT"),
        /** Every value becomes the hex digits of its HMAC-SHA256. */
        HASH("HASH");

        private final String stored;

        Kind(String stored) {
            this.stored = stored;
        }

        /** What stands for it in stored records. */
        public String storedName() {
            return stored;
        }
    }

    /** Shows no key. */
    @Override
    public String toString() {
        return kind.name();
    }
}
