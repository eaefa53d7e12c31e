package dev.schemahold.connectors.warehouse;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rows in a file that only this user can read, until it is closed. */
public final class StagedFile implements AutoCloseable {
    /** How the name of each such file begins. */
    public static final String PREFIX = "staged-";

    private static final Logger LOG = LoggerFactory.getLogger(StagedFile.class);

    private final Warehouse warehouse;
    private final List<DataType> types;
    private final Path path;
    private @Nullable ParquetRows writer;

    StagedFile(Warehouse warehouse, List<Column> columns) {
        this.warehouse = warehouse;
        types = columns.stream().map(Column::type).toList();
        path = warehouse.stagingDirectory().resolve(PREFIX + UUID.randomUUID() + ".parquet");
        try {
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            writer = new ParquetRows(path, types);
        } catch (IOException e) {
            close();
            throw unwritable(e);
        }
    }

    void add(List<Row> rows) {
        ParquetRows open = requireNonNull(writer, "Rows cannot be staged once a statement has read the others");
        try {
            for (Row row : rows) {
                open.add(row);
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Ends the file, and gives a subquery with the columns that {@link ParquetRows} names, each in its own type. */
    String relation() {
        if (writer != null) {
            try {
                writer.finish();
            } catch (IOException e) {
                throw unwritable(e);
            }
            writer = null;
        }
        return "(SELECT " + Sql.each(types.size(), "", i -> warehouse.cast("c" + i, types.get(i)) + " AS c" + i + ", ")
                + "place FROM " + warehouse.scan(path) + ")";
    }

    @Override
    public void close() {
        ParquetRows unfinished = writer;
        writer = null;
        try (unfinished) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.warn("Cannot close and remove {}: {}", path, e.getMessage());
        }
    }

    private Failure unwritable(IOException e) {
        return new Failure(
                Reason.UNREACHABLE,
                "Cannot stage rows in " + path.getParent() + ": " + e.getMessage()
                        + ". Nothing was lost. Check that its disk has room and can be written",
                e);
    }
}
