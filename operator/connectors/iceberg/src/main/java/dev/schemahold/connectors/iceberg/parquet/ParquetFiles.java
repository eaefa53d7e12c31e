package dev.schemahold.connectors.iceberg.parquet;

import dev.schemahold.connectors.iceberg.catalog.NativeLibraries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;

/** The library's Parquet reader. */
public final class ParquetFiles {

    private static final Set<Type.TypeID> IMMUTABLE = Set.of(
            Type.TypeID.BOOLEAN,
            Type.TypeID.INTEGER,
            Type.TypeID.LONG,
            Type.TypeID.FLOAT,
            Type.TypeID.DOUBLE,
            Type.TypeID.DECIMAL,
            Type.TypeID.DATE,
            Type.TypeID.TIME,
            Type.TypeID.TIMESTAMP,
            Type.TypeID.STRING,
            Type.TypeID.UUID);

    private ParquetFiles() {}

    /** Gives rows until the action says no, and says whether it came to the end. The action may keep a row's values, but not the row. */
    public static boolean read(
            Parquet.ReadBuilder reader, Schema projection, Map<Integer, ?> constants, Predicate<StructLike> action) {
        NativeLibraries.zstd();
        // The library would also use buffers, lists and maps again.
        if (projection.columns().stream()
                .allMatch(column -> IMMUTABLE.contains(column.type().typeId()))) {
            reader.reuseContainers();
        }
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
}
