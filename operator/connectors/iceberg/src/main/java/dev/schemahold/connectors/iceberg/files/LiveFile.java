package dev.schemahold.connectors.iceberg.files;

import dev.schemahold.connectors.iceberg.parquet.NumberColumn;
import dev.schemahold.connectors.iceberg.parquet.ParquetFiles;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** A data file of a table, and those of its rows that are deleted, by earlier commits or by this transaction. */
public final class LiveFile {

    private final Draft draft;
    private final DataFile file;
    private final List<DeleteFile> deleteFiles;
    private final Map<Integer, ?> constants;
    private @Nullable PositionDeleteIndex deleted;

    /** Those that this transaction has deleted. */
    private final PositionDeleteIndex newlyDeleted = Deletes.toPositionIndex(CloseableIterable.empty());

    /** Takes a file's rows in order. */
    @FunctionalInterface
    public interface Visitor {
        /** Says whether to go on. */
        boolean visit(StructLike row, long position);
    }

    LiveFile(Draft draft, DataFile file, List<DeleteFile> deleteFiles, Map<Integer, ?> constants) {
        this.draft = draft;
        this.file = file;
        this.deleteFiles = deleteFiles;
        this.constants = constants;
    }

    public DataFile file() {
        return file;
    }

    public boolean hasDeleteFiles() {
        return !deleteFiles.isEmpty();
    }

    /** Those of its delete files that serve no other. */
    List<DeleteFile> ownDeleteFiles() {
        return deleteFiles.stream().filter(ContentFileUtil::isFileScoped).toList();
    }

    boolean isTouched() {
        return newlyDeleted.isNotEmpty();
    }

    PositionDeleteIndex newlyDeleted() {
        return newlyDeleted;
    }

    boolean isReadable() {
        return file.format() == FileFormat.PARQUET
                && deleteFiles.stream()
                        .allMatch(deletes -> deletes.content() == FileContent.POSITION_DELETES
                                && (deletes.format() == FileFormat.PARQUET || deletes.format() == FileFormat.PUFFIN));
    }

    public void delete(long position) {
        deleted().delete(position);
        newlyDeleted.delete(position);
    }

    /**
     * Reads some columns of the rows that are not deleted, and says whether it came to the end.
     *
     * @param filter lets it skip row groups, but it gives rows that do not match too
     */
    public boolean read(List<Types.NestedField> columns, Expression filter, Visitor visitor) {
        PositionDeleteIndex gone = deleted();
        Schema projection = new Schema(Stream.concat(columns.stream(), Stream.of(MetadataColumns.ROW_POSITION))
                .toList());
        boolean any = gone.isNotEmpty();
        return ParquetFiles.read(reader(filter), projection, constants, row -> {
            long position = row.get(columns.size(), Long.class);
            return (any && gone.isDeleted(position)) || visitor.visit(row, position);
        });
    }

    /** The same, faster, for those rows that have one of these numbers in a column. Returns false if the file cannot be read so. */
    boolean readNumbers(
            Types.NestedField column, Expression filter, LongPredicate wanted, NumberColumn.Visitor visitor) {
        PositionDeleteIndex gone = deleted();
        return !constants.containsKey(column.fieldId())
                && NumberColumn.read(
                        reader(filter),
                        column,
                        (value, position) ->
                                !wanted.test(value) || gone.isDeleted(position) || visitor.visit(value, position));
    }

    private Parquet.ReadBuilder reader(Expression filter) {
        String names = draft.current().property(TableProperties.DEFAULT_NAME_MAPPING, null);
        return Parquet.read(draft.io().newInputFile(file.location(), file.fileSizeInBytes()))
                .withNameMapping(names == null ? null : NameMappingParser.fromJson(names))
                .filter(residual(filter));
    }

    /** A file that came from Hive has its partition's columns only in its metadata, and the reader would filter them as NULLs. */
    private Expression residual(Expression filter) {
        return filter.op() == Expression.Operation.TRUE
                ? filter
                : ResidualEvaluator.of(draft.current().spec(file.specId()), filter, true)
                        .residualFor(file.partition());
    }

    public void forEach(List<Types.NestedField> columns, ObjLongConsumer<StructLike> action) {
        read(columns, Expressions.alwaysTrue(), (row, position) -> {
            action.accept(row, position);
            return true;
        });
    }

    PositionDeleteIndex deleted() {
        if (deleted == null) {
            if (!isReadable()) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "Another program has given the table equality deletes, or files that are not Parquet",
                        "Compact the table into Parquet with the tool that wrote them, or drop it and release its hold with resync");
            }
            PositionDeleteIndex all = Deletes.toPositionIndex(CloseableIterable.empty());
            deleteFiles.forEach(deletes -> load(deletes, all::delete));
            deleted = all;
        }
        return deleted;
    }

    void load(DeleteFile deletes, LongConsumer action) {
        InputFile input = draft.io().newInputFile(deletes.location(), deletes.fileSizeInBytes());
        if (deletes.format() == FileFormat.PARQUET) {
            boolean own = ContentFileUtil.isFileScoped(deletes);
            if (own
                    && NumberColumn.read(Parquet.read(input), MetadataColumns.DELETE_FILE_POS, (position, row) -> {
                        action.accept(position);
                        return true;
                    })) {
                return;
            }
            Schema columns = own
                    ? new Schema(MetadataColumns.DELETE_FILE_POS)
                    : new Schema(MetadataColumns.DELETE_FILE_POS, MetadataColumns.DELETE_FILE_PATH);
            ParquetFiles.read(Parquet.read(input), columns, Map.of(), row -> {
                if (own || file.location().equals(row.get(1, String.class))) {
                    action.accept(row.get(0, Long.class));
                }
                return true;
            });
            return;
        }
        try (SeekableInputStream in = input.newStream()) {
            in.seek(deletes.contentOffset());
            PositionDeleteIndex.deserialize(in.readNBytes(Math.toIntExact(deletes.contentSizeInBytes())), deletes)
                    .forEach(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
