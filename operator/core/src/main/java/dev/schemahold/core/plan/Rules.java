package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.StreamSettings;

/** The settings under which one table is planned. */
public record Rules(StreamSettings stream, DestinationSettings destination, Dialect dialect) {
    public boolean movesRows() {
        return stream.mode() != Mode.SCHEMA_ONLY;
    }

    /** Whether what is missing can be read from the source. */
    public boolean reads() {
        return stream.mode().reads();
    }

    /** Whether the stream cannot work on a table that has no key. */
    boolean needsKey() {
        return stream.mode() == Mode.INCREMENTAL || deletesSoftly();
    }

    public boolean deletesSoftly() {
        return movesRows() && destination.deletes() == DestinationSettings.Deletes.SOFT;
    }
}
