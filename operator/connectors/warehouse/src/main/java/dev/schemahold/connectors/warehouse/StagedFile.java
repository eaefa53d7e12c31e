package dev.schemahold.connectors.warehouse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rows on their way to a statement, in files that only this user can read. A large set is sent on in parts. */
public final class StagedFile implements AutoCloseable {
    /** How the name of each such file begins. */
    public static final String PREFIX = "staged-";

    private static final long PART_BYTES = 128 << 20;
    private static final int LONG_DIGITS = 18;
    private static final Logger LOG = LoggerFactory.getLogger(StagedFile.class);

    private final Warehouse warehouse;
    private final List<DataType> types;
    private final AtomicLong places;
    private final Load load;
    private final List<Path> paths = new ArrayList<>();
    private final LongSummaryStatistics firstCells = new LongSummaryStatistics();
    private boolean ranged;
    private @Nullable ParquetRows writer;
    private long bytes;
    private boolean sealed;
    private @Nullable String relation;

    /** Its rows are numbered from a counter that another file may share. */
    StagedFile(Warehouse warehouse, List<Column> columns, AtomicLong places) {
        this.warehouse = warehouse;
        this.places = places;
        types = columns.stream().map(Column::type).toList();
        ranged = !warehouse.isLocal()
                && (types.get(0).values() instanceof Values.Integral
                        || types.get(0).values() instanceof Values.Decimal);
        load = warehouse.load(types.stream().map(warehouse.syntax()::staged).toList());
    }

    public StagedFile(Warehouse warehouse, List<Column> columns) {
        this(warehouse, columns, new AtomicLong());
    }

    public void add(List<Row> rows) {
        if (sealed) {
            throw new IllegalStateException("Rows cannot be staged once a statement has read the others");
        }
        try {
            for (Row row : rows) {
                if (bytes >= PART_BYTES) {
                    endPart();
                }
                bytes += writer().add(row, places.getAndIncrement());
                noteRange(row);
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private void noteRange(Row row) {
        ranged = ranged
                && row.length(0) > 0
                && row.length(0) <= LONG_DIGITS
                && row.required(0).indexOf('.') < 0;
        if (ranged) {
            firstCells.accept(Long.parseLong(row.required(0)));
        }
    }

    /** A condition that holds for each first cell, by which a warehouse can skip most of a table. Empty unless those are whole numbers. */
    Optional<String> range() {
        return ranged && firstCells.getCount() > 0
                ? Optional.of(" BETWEEN " + firstCells.getMin() + " AND " + firstCells.getMax())
                : Optional.empty();
    }

    /** Takes no more rows, and frees their memory. */
    void seal() {
        if (!sealed) {
            sealed = true;
            try {
                if (writer != null || warehouse.isLocal()) {
                    endPart();
                }
            } catch (IOException e) {
                throw unwritable(e);
            }
        }
    }

    /** A subquery with the columns that {@link ParquetRows} names, each in its own type. */
    public String relation() {
        if (relation == null) {
            seal();
            relation = "(SELECT "
                    + Sql.each(
                            types.size(), "", i -> warehouse.syntax().cast("c" + i, types.get(i)) + " AS c" + i + ", ")
                    + "place FROM " + load.finish() + ")";
        }
        return relation;
    }

    private ParquetRows writer() throws IOException {
        if (writer == null) {
            Path path = warehouse.stagingDirectory().resolve(PREFIX + UUID.randomUUID() + ".parquet");
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            paths.add(path);
            writer = new ParquetRows(
                    path,
                    types.stream()
                            .map(type -> ParquetColumn.of(
                                    type.values(),
                                    warehouse.syntax().staged(type).values()))
                            .toList());
        }
        return writer;
    }

    private void endPart() throws IOException {
        writer().finish();
        writer = null;
        bytes = 0;
        Path path = paths.get(paths.size() - 1);
        if (!load.add(path)) {
            Files.delete(path);
        }
    }

    @Override
    public void close() {
        ParquetRows unfinished = writer;
        writer = null;
        try (unfinished;
                load) {
            for (Path path : paths) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            LOG.warn("Cannot close and remove {}: {}", paths, e.getMessage());
        }
    }

    private Failure unwritable(IOException e) {
        return new Failure(
                Reason.UNREACHABLE,
                "Cannot stage rows in " + warehouse.stagingDirectory() + ": " + e.getMessage(),
                "Check that its disk has room and can be written",
                e);
    }
}
