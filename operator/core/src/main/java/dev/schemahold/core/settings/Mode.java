package dev.schemahold.core.settings;

/** How a Pipeline asks for a stream's rows to travel. */
public enum Mode {
    CDC,
    INCREMENTAL,
    FULL,
    SCHEMA_ONLY,
    /** They are pushed in by a Singer tap. */
    SINGER;

    /** What a source can do in this mode, unless its connector says otherwise. */
    public Capabilities capabilities() {
        return switch (this) {
            case CDC -> Capabilities.LOG;
            case INCREMENTAL -> Capabilities.CURSOR;
            case FULL -> Capabilities.SNAPSHOTS;
            case SCHEMA_ONLY -> Capabilities.SCHEMA;
            case SINGER -> Capabilities.PUSH;
        };
    }
}
