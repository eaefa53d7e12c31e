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

        public String label() {
            return Spelling.upperCamel(this);
        }
    }
}
