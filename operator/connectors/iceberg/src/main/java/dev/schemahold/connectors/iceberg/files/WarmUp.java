package dev.schemahold.connectors.iceberg.files;

import dev.schemahold.connectors.iceberg.parquet.ParquetAppender;
import dev.schemahold.connectors.iceberg.parquet.ParquetFiles;
import dev.schemahold.connectors.iceberg.type.Tuple;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/**
 * Has Parquet's classes loaded on another thread while a flow is still connecting, by writing and reading one row in memory. That takes
 * about a second, which the first batch would otherwise wait for. That batch meets any failure itself, and reports it.
 */
public final class WarmUp {

    private static final AtomicBoolean WRITES = new AtomicBoolean();
    private static final AtomicBoolean READS = new AtomicBoolean();

    private WarmUp() {}

    public static void writing() {
        if (!WRITES.getAndSet(true)) {
            new Background().run(() -> write(schema()));
        }
    }

    /** A first load has no need of this. Nor has a process that writes nothing, in which it does nothing. */
    public static void reading() {
        if (WRITES.get() && !READS.getAndSet(true)) {
            new Background().run(() -> read(schema()));
        }
    }

    private static Schema schema() {
        return new Schema(
                Types.NestedField.required(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "text", Types.StringType.get()));
    }

    private static InMemoryOutputFile write(Schema schema) {
        InMemoryOutputFile file = new InMemoryOutputFile();
        try (ParquetAppender writer =
                new ParquetAppender(file, schema, Map.of(), MetricsConfig.getDefault(), 1 << 20)) {
            writer.add(new Tuple(new Object[] {1L, "one"}));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    private static void read(Schema schema) {
        ParquetFiles.read(
                Parquet.read(write(schema).toInputFile()).filter(Expressions.equal("id", 1L)),
                schema,
                Map.of(),
                row -> true);
    }
}
