package dev.schemahold.spi;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;

/** What a database can be to a flow. A connector gives only the roles that it has. */
enum Role {
    SOURCE("be a source"),
    SINK("be a destination"),
    STATE_STORE("be a state store");

    private final String duty;

    Role(String duty) {
        this.duty = duty;
    }

    Failure missingFrom(String type) {
        return new Failure(
                Reason.INVALID_CONNECTION,
                "a Connection of type " + type + " cannot " + duty,
                "Refer to one of another type there");
    }
}
