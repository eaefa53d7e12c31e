package dev.schemahold.core.hold;

import java.util.List;

/** What an open hold puts at risk. Each begins with "This can wait", "Decide soon" or "Urgent", for whoever is on call. */
public enum HoldRisk {
    OBJECT(
            "This can wait unless something needs this change: the destination lacks it until you decide, and rows are not affected"),
    CONSTRAINT("This can wait: rows are not affected, but the destination does not enforce this rule meanwhile"),
    CELLS(
            "This can wait unless readers need these values: their cells show a placeholder, and the values are safe in the state store. "
                    + "Everything else keeps replicating, unless held values reach maxHeldSize"),
    COLUMN(
            "This can wait unless readers need this column: the destination lacks its held values, which are safe in the state store. "
                    + "Everything else keeps replicating, unless held values reach maxHeldSize"),
    COLUMN_MISFITS(
            "This can wait unless readers need the values that do not fit: only those are held, and they are safe in the state store. "
                    + "The rest of the column keeps replicating, as does everything else, unless held values reach maxHeldSize"),
    COLUMN_NOT_READ("This can wait unless readers need this column: its values are neither delivered nor stored, "
            + "so only the source has them. Everything else keeps replicating"),
    COLUMN_NAME("This can wait: the column keeps its old name in the destination, and still gets its values"),
    COLUMN_KEPT(
            "This can wait: the column stays in the destination with the values that it has, and everything else keeps replicating"),
    VALUES_EXPOSED(
            "Decide soon: anyone who reads the destination can still see those values. Everything else keeps replicating"),
    VALUES_AT_SOURCE(
            "Decide soon: the destination lacks these values, and only the source has them, so they are lost if it deletes them"),
    SCHEMA_ONLY("Decide soon if anything that uses the table needs this change: the destination lacks it until you do. "
            + "Mode schemaOnly copies no rows"),
    ROWS(
            "Decide soon: the rows concerned are missing or out of date in the destination, though safe in the state store. "
                    + "Other rows keep replicating, unless held values reach maxHeldSize"),
    RECORDS(
            "Decide soon: the destination lacks these records, though they are safe in the state store. Other records keep loading"),
    REPEATED_RECORDS("This can wait: the records are safe in the state store, and other records keep loading"),
    UNFINISHED_VERSION(
            "Decide soon: no row is removed until you do, so the table may have rows that the source has deleted, "
                    + "and it lacks any held records"),
    MESSAGES(
            "Decide soon: the rows that they changed are missing or out of date in the destination. Other changes keep replicating"),
    TABLE("Decide soon: this table is not updated until you do, though none of its changes is dropped. "
            + "Other tables keep replicating, unless its queued changes reach maxHeldSize"),
    TABLE_EXPOSED(
            "Decide soon: anyone who reads the destination can still see those values, and this table is not updated until you do. "
                    + "Other tables keep replicating, unless its queued changes reach maxHeldSize"),
    TABLE_NOT_CREATED("This can wait unless readers need this table: it is not replicated until you decide. "
            + "Other tables keep replicating, unless its queued changes reach maxHeldSize"),
    TABLE_KEPT(
            "This can wait: nothing is removed from the destination until you decide, and other tables keep replicating"),
    TABLES_NOT_LOADED(
            "Decide soon: such a table is not loaded until you do, and its rows are untouched. Other tables keep replicating"),
    LOG_LOST(
            "Urgent: nothing more is read from the source until you decide, and the changes that the log no longer has cannot be replayed"),
    SERVER_CHANGED("Urgent: nothing more is read from the source until you decide. The destination keeps what it has");

    private final String text;

    HoldRisk(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    /** The risk that follows from what a hold keeps back, and why. */
    public static HoldRisk of(Scope scope, List<Change> changes) {
        Change.Kind kind = changes.get(0).kind();
        boolean exposed = changes.stream()
                .map(Change::kind)
                .anyMatch(each -> each == Change.Kind.COLUMN_MASKED || each == Change.Kind.COLUMN_EXCLUDED);
        return switch (scope) {
            case OBJECT -> kind == Change.Kind.CONSTRAINT_VIOLATED ? CONSTRAINT : OBJECT;
            case CELL -> CELLS;
            case ROW ->
                switch (kind) {
                    case KEY_MISSING -> RECORDS;
                    case ROWS_REPEATED -> REPEATED_RECORDS;
                    case ROWS_NOT_SENT -> UNFINISHED_VERSION;
                    case MESSAGE_UNREADABLE -> MESSAGES;
                    default -> ROWS;
                };
            case COLUMN ->
                switch (kind) {
                    case COLUMN_RENAMED -> COLUMN_NAME;
                    case COLUMN_DROPPED -> COLUMN_KEPT;
                    default -> exposed ? VALUES_EXPOSED : COLUMN;
                };
            case TABLE ->
                switch (kind) {
                    case TABLE_ADDED, NAME_COLLISION -> TABLE_NOT_CREATED;
                    case TABLE_DROPPED -> TABLE_KEPT;
                    default -> exposed ? TABLE_EXPOSED : TABLE;
                };
            case PIPELINE ->
                switch (kind) {
                    case TABLE_EXISTS -> TABLES_NOT_LOADED;
                    case SERVER_CHANGED -> SERVER_CHANGED;
                    default -> LOG_LOST;
                };
        };
    }
}
