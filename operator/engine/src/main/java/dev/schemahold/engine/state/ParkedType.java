package dev.schemahold.engine.state;

import dev.schemahold.core.type.DataType;

/**
 * Names the type that a parked value had. {@link ParkedTally} has the types themselves.
 *
 * @param ofSink whether the value was taken from the sink's table, and not sent by the source
 */
public record ParkedType(String name, boolean ofSink) {

    public static ParkedType ofSource(DataType type) {
        return new ParkedType(type.toString(), false);
    }

    public static ParkedType ofSink(DataType type) {
        return new ParkedType(type.toString(), true);
    }
}
