package dev.schemahold.engine.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of the values that wait under a hold. They are row values: for a person who has a right to them, never for a log.
 *
 * @param next where the next page begins; null after the last
 */
public record HeldPage(List<HeldRow> rows, @Nullable String next) {
    /**
     * What is parked of one row.
     *
     * @param key a JSON object of its key's columns, which is empty in a table with no key
     * @param copies how many equal rows it stands for, in a table with no key
     */
    public record HeldRow(String key, long copies, List<Cell> cells) {}

    /**
     * One value, as text.
     *
     * @param column its name in the destination
     * @param held false for one that is not this hold's, and waits with its group or its row
     */
    public record Cell(
            String column, boolean held, @Nullable String value) {}
}
