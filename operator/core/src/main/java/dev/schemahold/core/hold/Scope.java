package dev.schemahold.core.hold;

import dev.schemahold.core.Spelling;

/** How much a hold keeps back. */
public enum Scope {
    /** An index, constraint, view or the like waits, and no value does. */
    OBJECT,
    CELL,
    ROW,
    COLUMN,
    TABLE,
    PIPELINE;

    public String label() {
        return Spelling.upperCamel(this);
    }
}
