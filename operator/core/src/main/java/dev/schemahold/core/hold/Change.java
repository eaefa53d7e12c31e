package dev.schemahold.core.hold;

import dev.schemahold.core.Spelling;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One difference between what was accepted and what there is now.
 *
 * @param column for a schema object, its kind and name
 * @param from a type, name or key, as the kind has it; so is {@code to}
 */
public record Change(
        Kind kind,
        @Nullable String column,
        @Nullable String from,
        @Nullable String to) {
    public enum Kind {
        TABLE_ADDED("TABLE_ADDED"),
        TABLE_RENAMED("TABLE_RENAMED"),
        TABLE_DROPPED("TABLE_DROPPED"),
        TABLE_REPLACED("TABLE_REPLACED"),
        TABLE_TRUNCATED("TABLE_TRUNCATED"),
        TABLE_MISSING("TABLE_MISSING"),
        TABLE_EXISTS("TABLE_EXISTS"),
        TABLE_DIVERGED("TABLE_DIVERGED"),
        NAME_COLLISION("NAME_COLLISION"),
        ROWS_NOT_SENT("ROWS_NOT_SENT"),
        ROWS_REPEATED("ROWS_REPEATED"),
        KEY_MISSING("KEY_MISSING"),
        MESSAGE_UNREADABLE("MESSAGE_UNREADABLE"),
        FILTER_CHANGED("FILTER_CHANGED"),
        FILTER_FAILED("FILTER_FAILED"),
        KEY_CHANGED("KEY_CHANGED"),
        KEY_NOT_UNIQUE("KEY_NOT_UNIQUE"),
        ROWS_UNMATCHED("ROWS_UNMATCHED"),
        ROWS_MISSING("ROWS_MISSING"),
        ROW_MOVED("ROW_MOVED"),
        TOO_MANY_COLUMNS("TOO_MANY_COLUMNS"),
        COLUMN_ADDED("COLUMN_ADDED"),
        COLUMN_RENAMED("COLUMN_RENAMED"),
        COLUMN_DROPPED("COLUMN_DROPPED"),
        COLUMN_EXCLUDED("COLUMN_EXCLUDED"),
        COLUMN_MASKED("COLUMN_MASKED"),
        COLUMN_MISSING("COLUMN_MISSING"),
        COLUMN_ALTERED("COLUMN_ALTERED"),
        TYPE_WIDENED("TYPE_WIDENED"),
        TYPE_NARROWED("TYPE_NARROWED"),
        TYPE_CHANGED("TYPE_CHANGED"),
        VALUE_DOES_NOT_FIT("VALUE_DOES_NOT_FIT"),
        VALUES_REWRITTEN("VALUES_REWRITTEN"),
        VALUES_UNCERTAIN("VALUES_UNCERTAIN"),
        OBJECT_ADDED("OBJECT_ADDED"),
        OBJECT_CHANGED("OBJECT_CHANGED"),
        OBJECT_DROPPED("OBJECT_DROPPED"),
        OBJECT_DRIFTED("OBJECT_DRIFTED"),
        CONSTRAINT_VIOLATED("CONSTRAINT_VIOLATED"),
        LOG_LOST("LOG_LOST"),
        SERVER_CHANGED("SERVER_CHANGED");

        private final String stored;

        Kind(String stored) {
            this.stored = stored;
        }

        /** What stands for it in stored records and in their digests. */
        public String storedName() {
            return stored;
        }

        public String label() {
            return Spelling.upperCamel(this);
        }
    }

    public static Change ofTable(Kind kind, @Nullable Object from, @Nullable Object to) {
        return new Change(kind, null, Objects.toString(from, null), Objects.toString(to, null));
    }

    public static Change ofColumn(Kind kind, String column, @Nullable Object from, @Nullable Object to) {
        return new Change(kind, column, Objects.toString(from, null), Objects.toString(to, null));
    }

    private String detail(@Nullable String definition) {
        return definition == null || String.valueOf(column).startsWith(definition) ? "" : ": " + definition;
    }

    /** The change as a clause of a sentence. A stream that has only a schema may have no source to speak of. */
    public String describe(boolean schemaOnly) {
        return schemaOnly && (kind == Kind.TABLE_DROPPED || kind == Kind.COLUMN_DROPPED)
                ? (kind == Kind.TABLE_DROPPED ? from : column) + " was removed from the schema"
                : describe();
    }

    /** The change as a clause of a sentence. */
    public String describe() {
        return switch (kind) {
            case TABLE_ADDED -> to + " is a new table";
            case TABLE_RENAMED -> from + " was renamed to " + to;
            case TABLE_DROPPED -> from + " was dropped at the source";
            case TABLE_REPLACED -> from + " was replaced by another table of that name";
            case TABLE_TRUNCATED -> from + " was truncated or lost a partition";
            case TABLE_MISSING -> to + " is missing from the destination";
            case TABLE_EXISTS -> to + " already has rows";
            case TABLE_DIVERGED -> to + " no longer matches the state store's record of it";
            case NAME_COLLISION -> "the table would be called " + to + ", which is the destination's name for " + from;
            case ROWS_NOT_SENT -> "a new version of " + from + " would remove the rows that it has not sent";
            case ROWS_REPEATED -> "records of " + from + " are equal to rows that an earlier run delivered";
            case KEY_MISSING -> "records of " + from + " have no value that can be stored for their key";
            case MESSAGE_UNREADABLE -> "messages of " + from + " cannot be read";
            case FILTER_CHANGED -> to == null ? "the filter was removed" : "the filter is now " + to;
            case FILTER_FAILED ->
                "the filter " + from + " cannot be evaluated for a row" + (to == null ? "" : " with " + to);
            case KEY_CHANGED -> "the key changed from " + from + " to " + to;
            case KEY_NOT_UNIQUE -> "the key " + from + " is the same in several rows of the source, or NULL in one";
            case ROWS_UNMATCHED ->
                from != null
                        ? from + " was not found in the destination"
                        : "the source's rows cannot all be matched with the destination's, which has "
                                + (to == null ? "rows or held values of its own" : "values of its own in " + to);
            case ROWS_MISSING ->
                "the table must be read again, but it has rows that the source lacks, which may have been kept on purpose";
            case ROW_MOVED ->
                "a row that has values in " + to
                        + " either moved to another partition, or was deleted just before another was inserted";
            case COLUMN_MASKED ->
                column + " is now masked, but " + from + " still has the unmasked values that were delivered earlier";
            case TOO_MANY_COLUMNS -> "the destination's table has no room for " + to;
            case COLUMN_ADDED -> column + " was added as " + to;
            case COLUMN_RENAMED -> from + " was renamed to " + to;
            case COLUMN_DROPPED -> column + " was dropped at the source";
            case COLUMN_EXCLUDED -> column + " is now excluded, but its earlier values were already delivered";
            case COLUMN_MISSING -> column + " is missing from the destination";
            case COLUMN_ALTERED -> column + " was altered in the destination from " + from + " to " + to;
            case TYPE_WIDENED, TYPE_NARROWED, TYPE_CHANGED -> column + " changed from " + from + " to " + to;
            case VALUE_DOES_NOT_FIT -> "values of " + column + " (" + from + ") do not fit " + to;
            case VALUES_REWRITTEN -> column + " was rewritten at the source, and the log does not have its new values";
            case VALUES_UNCERTAIN ->
                "the log does not show which column its values for " + column
                        + " belong to, and they can no longer be read again";
            case OBJECT_ADDED -> "the " + column + " is new" + detail(to);
            case OBJECT_CHANGED -> "the " + column + " changed from " + from + " to " + to;
            case OBJECT_DROPPED -> "the " + column + " was removed";
            case OBJECT_DRIFTED ->
                "the " + column
                        + (to == null
                                ? " is only in the destination"
                                : from == null
                                        ? " is missing from the destination"
                                        : " is " + from + " in the destination, and should be " + to);
            case CONSTRAINT_VIOLATED -> "rows violate the " + column + detail(to);
            case LOG_LOST -> "the source's log no longer reaches back to the saved position";
            case SERVER_CHANGED -> "the source is a different server or database than before";
        };
    }
}
