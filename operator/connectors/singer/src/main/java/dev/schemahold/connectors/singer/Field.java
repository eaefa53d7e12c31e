package dev.schemahold.connectors.singer;

import org.jspecify.annotations.Nullable;

/**
 * What a schema says of one property.
 *
 * @param type null when only its values can tell
 * @param mixed whether it is declared to have values of several types, which then share its column
 */
record Field(@Nullable FieldType type, boolean mixed) {
    static final Field UNTYPED = new Field(null, false);

    boolean is(FieldType.Kind kind) {
        return type != null && type.kind() == kind;
    }
}
