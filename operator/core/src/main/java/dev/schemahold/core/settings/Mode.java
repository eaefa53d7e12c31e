package dev.schemahold.core.settings;

/** How a stream's rows travel. */
public enum Mode {
    CDC,
    INCREMENTAL,
    FULL,
    SCHEMA_ONLY,
    /** They are pushed in by a Singer tap. */
    SINGER;

    /** Whether rows are handed to the flow, which has no source that it could ask for any. */
    public boolean pushed() {
        return this == SINGER;
    }

    /** Whether a source can be asked for rows. */
    public boolean reads() {
        return this != SCHEMA_ONLY && !pushed();
    }
}
