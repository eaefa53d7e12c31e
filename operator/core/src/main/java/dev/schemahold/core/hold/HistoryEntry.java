package dev.schemahold.core.hold;

import dev.schemahold.core.Spelling;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened, kept in the destination for good.
 *
 * @param id unique, and later entries of one flow sort after earlier ones
 * @param request the request behind it, if there was one
 */
public record HistoryEntry(
        String id,
        Instant at,
        Kind kind,
        @Nullable String stream,
        @Nullable String hold,
        String message,
        List<Change> changes,
        List<String> sql,
        @Nullable Request request) {
    /** Its message for a line that names the stream already. A stall's begins with that name. */
    public String messageAfterStream() {
        String lead = stream + ": ";
        return stream != null && message.startsWith(lead) ? message.substring(lead.length()) : message;
    }

    public enum Kind {
        TABLE_CREATED,
        SCHEMA_CHANGED,
        TABLE_RESYNCED,
        TABLE_STALLED,
        HOLD_OPENED,
        RELEASE_PENDING,
        RELEASE_REFUSED,
        RELEASE_STARTED,
        HOLD_RELEASED,
        HOLD_DISCARDED,
        HOLD_SUPERSEDED;

        /** Whether it leaves something for a person to do. */
        public boolean isWarning() {
            return this == HOLD_OPENED || this == RELEASE_REFUSED || this == TABLE_STALLED;
        }

        public String label() {
            return Spelling.upperCamel(this);
        }
    }
}
