package dev.schemahold.core.settings;

import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;

/** The kinds of the source's schema objects that a destination can be given. */
public enum Carry {
    INDEXES,
    CONSTRAINTS,
    DEFAULTS,
    COMMENTS,
    VIEWS,
    SEQUENCES;

    /** A default that draws on a sequence goes with the sequence. */
    public static Carry of(SchemaObject object) {
        return switch (object.kind()) {
            case INDEX -> INDEXES;
            case NOT_NULL, KEY_NAME, CONSTRAINT, FOREIGN_KEY -> CONSTRAINTS;
            case SEQUENCE, SEQUENCE_OWNER, IDENTITY -> SEQUENCES;
            case DEFAULT, GENERATED ->
                object.uses().stream().anyMatch(used -> used.kind() == ObjectName.Kind.SEQUENCE) ? SEQUENCES : DEFAULTS;
            case VIEW -> VIEWS;
            default -> COMMENTS;
        };
    }
}
