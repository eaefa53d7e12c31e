package dev.schemahold.connectors.warehouse;

import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One transaction at a warehouse, and the SQL in which warehouses differ. Closing it without a commit undoes it. */
public interface Warehouse extends AutoCloseable {
    /** The table as this transaction sees it, or null. */
    @Nullable
    ObservedTable inspect(TableName table);

    /** Its columns, or null. It is asked before each statement, so it must be cheap. */
    @Nullable
    Columns columns(TableName table);

    void migrate(Migration migration);

    /** Runs a statement, and gives the number of rows that it changed. */
    long update(String sql);

    /** Runs a query whose columns are text or whole numbers. */
    List<Row> query(String sql);

    /** A directory that only this user can read. The warehouse clears it of the {@link StagedFile}s that a dead process left. */
    Path stagingDirectory();

    /** What a FROM clause needs to read a finished file in that directory. */
    String scan(Path file);

    /** An expression that gives a staged cell its column's type. */
    String cast(String cell, DataType type);

    /** An expression for a cell's value in the one text form. */
    String text(String cell, DataType type);

    /** A constant, from a value in that form. */
    String literal(String value, DataType type);

    /** The pseudo-column that tells a table's rows apart for the length of a transaction. */
    String rowId(TableName table);

    /** A query for the number of rows that a FROM clause gives, and a digest of these texts of each. */
    String checksum(List<String> texts, String from);

    void commit();

    @Override
    void close();

    /** A table's columns, and those of them that are not generated. */
    record Columns(List<ObservedColumn> all, List<ObservedColumn> writable) {}
}
