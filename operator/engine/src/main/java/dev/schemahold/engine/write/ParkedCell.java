package dev.schemahold.engine.write;

import org.jspecify.annotations.Nullable;

/**
 * One entry of the parked values.
 *
 * @param type the name of the type that the value had, which for a source's is its SQL
 * @param digest of the values that were discarded together, by which they are known if they come again
 */
public record ParkedCell(Role role, String type, @Nullable String value, String digest) {
    public enum Role {
        /** It cannot be delivered, and waits for a decision. */
        CAUSE("cause"),
        /** It could be delivered, but goes with its group or its row. */
        COMPANION("companion"),
        /** Someone discarded it, but its group or row still waits for another decision. */
        WAIVED("waived"),
        /** Only the digest is left. */
        DISCARDED("discarded");

        final String stored;

        Role(String stored) {
            this.stored = stored;
        }
    }
}
