package dev.schemahold.core.hold;

import dev.schemahold.core.Spelling;

/** A way out of a hold. */
public enum Action {
    APPLY,
    RESTORE,
    NEW_VERSION,
    REPLACE_COLUMN,
    RESYNC,
    DISCARD;

    public String label() {
        return Spelling.lowerCamel(this);
    }
}
