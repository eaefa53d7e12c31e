package dev.schemahold.connectors.iceberg.files;

import dev.schemahold.connectors.iceberg.catalog.NativeLibraries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;

/** The library's Parquet reader and writer, set for a small heap. */
final class ParquetFiles {

    private ParquetFiles() {}

    /** Gives rows until the action says no, and says whether it came to the end. */
    static boolean read(
            Parquet.ReadBuilder reader, Schema projection, Map<Integer, ?> constants, Predicate<StructLike> action) {
        NativeLibraries.zstd();
        try (CloseableIterable<StructLike> rows = reader.project(projection)
                .createReaderFunc(stored -> InternalReader.create(projection, stored, constants))
                .build()) {
            for (StructLike row : rows) {
                if (!action.test(row)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A row group stays in memory until it is whole, so its size is ours to choose whatever the table says. */
    static Parquet.DataWriteBuilder writer(
            OutputFile file, Schema schema, Map<String, String> properties, int rowGroupBytes) {
        NativeLibraries.zstd();
        boolean zstd = properties
                .getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd")
                .equals("zstd");
        return Parquet.writeData(file)
                .schema(schema)
                .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                .setAll(zstd ? Map.of(TableProperties.PARQUET_COMPRESSION_LEVEL, "1") : Map.of())
                .setAll(properties)
                .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(rowGroupBytes))
                .set(TableProperties.PARQUET_PAGE_SIZE_BYTES, Integer.toString(rowGroupBytes / 16))
                .set(
                        TableProperties.PARQUET_DICT_SIZE_BYTES,
                        Integer.toString(Math.max(
                                1 << 10, rowGroupBytes / 16 / schema.columns().size())))
                .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "1")
                .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT, "32")
                .createWriterFunc(InternalWriter::createWriter)
                .overwrite();
    }
}
