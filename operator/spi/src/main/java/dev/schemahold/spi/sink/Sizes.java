package dev.schemahold.spi.sink;

import dev.schemahold.core.schema.ObservedTable;
import java.util.Locale;

/** A table's estimated size, in the words of a hazard. */
public final class Sizes {
    private Sizes() {}

    public static String size(ObservedTable table) {
        return table.bytes() <= 0
                ? rows(table)
                : rows(table) + " (" + scaled(table.bytes(), 1024, " bytes", " kB", " MB", " GB", " TB") + ")";
    }

    /** Zero is no estimate: a server gives it for a table with no statistics, and so does a plan with no database. */
    public static String rows(ObservedTable table) {
        if (table.rows() <= 0) {
            return "an unknown number of rows";
        }
        return "about " + scaled(table.rows(), 1000, "", "k", "M", "B") + (table.rows() == 1 ? " row" : " rows");
    }

    private static String scaled(long amount, int base, String... units) {
        double value = (double) amount;
        int unit = 0;
        while (value >= base && unit < units.length - 1) {
            value /= base;
            unit++;
        }
        return String.format(Locale.ROOT, value < 10 ? "%.1f" : "%.0f", value).replace(".0", "") + units[unit];
    }
}
