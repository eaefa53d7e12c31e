package dev.schemahold.spi.sink;

import dev.schemahold.core.row.Row;
import java.util.List;

/** The rows that a table is to have once a migration has emptied or made it. */
public interface Refill {
    void add(List<Row> rows);

    /** Runs the migration and brings in the rows. Readers see the table as it was, or as it is to be. */
    void finish();
}
