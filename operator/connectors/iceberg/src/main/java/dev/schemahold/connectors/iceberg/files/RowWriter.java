package dev.schemahold.connectors.iceberg.files;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.iceberg.parquet.ParquetAppender;
import dev.schemahold.connectors.iceberg.parquet.TextRows;
import dev.schemahold.connectors.iceberg.type.Tuple;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes rows to new data files, with a few partitions open at once. Rows of the others are spilled and written afterwards, so that rows
 * in any order make neither many small files nor many buffers.
 */
public final class RowWriter implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(RowWriter.class);
    private static final int ROW_GROUP_BYTES = 8 << 20;
    private static final int MOST_OPEN = 4;
    private static final int SPILL_BITS = 3;

    /** So many rows in a row of one partition suggest that the input is in its order. */
    private static final int RUN = 100;

    private final Draft draft;
    private final Schema schema;
    private final PartitionSpec spec;
    private final PartitionKey key;

    private final long targetBytes;
    private final int depth;

    /** The one that was used longest ago is first. */
    private final Map<PartitionKey, Open> open = new LinkedHashMap<>(MOST_OPEN, 0.75f, true);

    private final Map<Integer, Spill> spills = new HashMap<>();
    private final List<DataFile> finished = new ArrayList<>();
    private @Nullable Open last;
    private int run;

    private static final class Open {
        final PartitionKey partition;
        final ParquetAppender appender;
        final DataWriter<StructLike> writer;
        boolean ordered;

        Open(PartitionKey partition, ParquetAppender appender, DataWriter<StructLike> writer) {
            this.partition = partition;
            this.appender = appender;
            this.writer = writer;
        }
    }

    /** Takes the table's schema, or that followed by columns of the library's own. */
    RowWriter(Draft draft, Schema schema) {
        this(draft, schema, 0);
    }

    private RowWriter(Draft draft, Schema schema, int depth) {
        this.draft = draft;
        this.schema = schema;
        this.depth = depth;
        spec = draft.current().spec();
        key = new PartitionKey(spec, schema);

        targetBytes = targetBytes(draft.current());
    }

    static long targetBytes(TableMetadata table) {
        return table.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    }

    void write(TextRows rows) {
        if (spec.isUnpartitioned()) {
            Open file = last == null ? requireNonNull(turn()) : last;
            file.appender.addAll(rows);
            finishIfFull(file);
            return;
        }
        Tuple row = new Tuple(new Object[schema.columns().size()]);
        for (int index = 0; index < rows.size(); index++) {
            for (int column = 0; column < row.size(); column++) {
                row.set(
                        column,
                        rows.value(index, column, schema.columns().get(column).type()));
            }
            write(row);
        }
    }

    void write(StructLike row) {
        key.partition(row);
        Open file = last != null && last.partition.equals(key) ? last : turn();
        if (file == null) {
            // Each level takes other bits of the hash, so that what shared a spill is told apart.
            int part =
                    Integer.rotateLeft(key.hashCode() * 0x9E3779B9, SPILL_BITS * (depth + 1)) & ((1 << SPILL_BITS) - 1);
            spills.computeIfAbsent(part, absent -> new Spill(schema.columns())).add(row);
            return;
        }
        file.writer.write(row);
        file.ordered |= ++run >= RUN;
        finishIfFull(file);
    }

    private void finishIfFull(Open file) {
        if (file.writer.length() >= targetBytes) {
            finish(file);
        }
    }

    /** Turns to the partition of the row, if there is room for it. */
    private @Nullable Open turn() {
        run = 0;
        last = open.get(key);
        if (last == null && open.size() == MOST_OPEN) {
            open.values().stream().filter(file -> file.ordered).findFirst().ifPresent(this::finish);
        }
        if (last == null && open.size() < MOST_OPEN) {
            Truncations.requireWithinTypes(spec, key);
            PartitionKey partition = key.copy();
            OutputFile file = draft.newFile(FileFormat.PARQUET);
            ParquetAppender appender = new ParquetAppender(
                    file, schema, draft.current().properties(), MetricsConfig.forTable(draft.table()), ROW_GROUP_BYTES);
            last = new Open(
                    partition,
                    appender,
                    new DataWriter<>(
                            appender,
                            FileFormat.PARQUET,
                            file.location(),
                            spec,
                            spec.isUnpartitioned() ? null : partition,
                            null));
            open.put(partition, last);
        }
        return last;
    }

    private void finish(Open file) {
        open.remove(file.partition);
        last = null;
        try {
            file.writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        finished.add(file.writer.toDataFile());
    }

    /** Gives all the files. */
    List<DataFile> finish() {
        List.copyOf(open.values()).forEach(this::finish);
        for (Spill spill : spills.values()) {
            try (spill;
                    RowWriter next = new RowWriter(draft, schema, depth + 1)) {
                spill.forEach((row, number) -> next.write(row));
                finished.addAll(next.finish());
            }
        }
        spills.clear();
        return finished;
    }

    @Override
    public void close() {
        spills.values().forEach(Spill::close);
        for (Open file : open.values()) {
            try {
                file.writer.close();
            } catch (IOException | RuntimeException e) {
                LOG.debug("Cannot close a file that is given up");
            }
        }
        open.clear();
    }
}
