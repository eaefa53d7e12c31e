package dev.schemahold.connectors.iceberg.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/**
 * Has Parquet's classes loaded on another thread while a flow is still connecting, by writing and reading one row in memory. That takes
 * about a second, which the first batch would otherwise wait for.
 */
public final class WarmUp {

    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private WarmUp() {}

    public static void begin() {
        if (!BEGUN.getAndSet(true)) {
            // The first batch meets any failure itself, and reports it.
            new Background().run(WarmUp::roundTrip);
        }
    }

    private static void roundTrip() {
        Schema schema = new Schema(
                Types.NestedField.required(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "text", Types.StringType.get()));
        InMemoryOutputFile file = new InMemoryOutputFile();
        try (DataWriter<StructLike> writer = ParquetFiles.writer(file, schema, Map.of(), 1 << 20)
                .withSpec(PartitionSpec.unpartitioned())
                .build()) {
            writer.write(new Tuple(new Object[] {1L, "one"}));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ParquetFiles.read(
                Parquet.read(file.toInputFile()).filter(Expressions.equal("id", 1L)), schema, Map.of(), row -> true);
    }
}
