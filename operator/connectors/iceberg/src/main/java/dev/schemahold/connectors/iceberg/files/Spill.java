package dev.schemahold.connectors.iceberg.files;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.iceberg.parquet.ParquetAppender;
import dev.schemahold.connectors.iceberg.parquet.ParquetFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rows put aside on the local disk, where only this user can read them, until it is closed. */
public final class Spill implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Spill.class);
    private static final int ROW_GROUP_BYTES = 1 << 20;

    private final Schema schema;
    private final Path directory;
    private final Path file;
    private @Nullable ParquetAppender writer;
    private long size;

    public Spill(List<Types.NestedField> columns) {
        // Under their own ids, the library would not read the columns of row lineage from the file.
        schema = TypeUtil.assignIncreasingFreshIds(
                new Schema(columns.stream().map(Types.NestedField::asOptional).toList()));
        try {
            directory = Files.createTempDirectory("schemahold-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file = directory.resolve("rows.parquet");
    }

    /** Gives the row's number. No row may follow a read. */
    public long add(StructLike row) {
        if (size == 0) {
            writer = new ParquetAppender(
                    org.apache.iceberg.Files.localOutput(file.toFile()),
                    schema,
                    Map.of(),
                    MetricsConfig.getDefault(),
                    ROW_GROUP_BYTES);
        }
        requireNonNull(writer).add(row);
        return size++;
    }

    /** Gives each row with its number. */
    public void forEach(ObjLongConsumer<StructLike> action) {
        try {
            finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (size > 0) {
            AtomicLong number = new AtomicLong();
            ParquetFiles.read(
                    Parquet.read(org.apache.iceberg.Files.localInput(file.toFile())), schema, Map.of(), row -> {
                        action.accept(row, number.getAndIncrement());
                        return true;
                    });
        }
    }

    private void finish() throws IOException {
        ParquetAppender open = writer;
        writer = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        try {
            try {
                finish();
            } finally {
                Files.deleteIfExists(file);
                Files.deleteIfExists(directory);
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot close and remove {}", file);
        }
    }
}
