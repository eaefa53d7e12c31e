package dev.schemahold.engine.state;

import org.jspecify.annotations.Nullable;

/**
 * One parked value.
 *
 * @param digest of the values that were discarded together, by which they are known if they come again
 */
public record ParkedCell(
        Role role, ParkedType type, @Nullable String value, String digest) {

    public enum Role {
        /** It cannot be delivered, and waits for a decision. */
        CAUSE,
        /** It could be delivered, but goes with its group or its row. */
        COMPANION,
        /** Someone discarded it, but its group or row still waits for another decision. */
        WAIVED,
        /** Only the digest is left. */
        DISCARDED
    }

    public static ParkedCell companion(ParkedType type, @Nullable String value) {
        return new ParkedCell(Role.COMPANION, type, value, "");
    }

    public boolean hasValue() {
        return role != Role.DISCARDED;
    }
}
