package dev.schemahold.connectors.iceberg.files;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.iceberg.parquet.TextRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** A table's rows as a transaction sees them: the files of the draft's snapshot, with the rows that it has added and deleted since. */
public final class TableFiles implements AutoCloseable {

    /** The table property that has its {@link TableFormat.WriteMode}. */
    public static final String WRITE_MODE = "schemahold.write-mode";

    public static final String COPY_ON_WRITE = "copy-on-write";

    /** The bounds of so many columns are kept for each file of a table with no key. */
    private static final int BOUNDED_COLUMNS = 4;

    private final Draft draft;
    private final Background background = new Background();
    private final List<LiveFile> added = new ArrayList<>();
    private @Nullable List<LiveFile> stored;
    private @Nullable RowWriter writer;

    public TableFiles(Draft draft) {
        this.draft = draft;
    }

    public void add(StructLike row) {
        background.await(0);
        writer().write(row);
    }

    /** Has them written on another thread, so that the caller can read the next ones. A later call fails if that does. */
    public void addAll(TextRows rows) {
        RowWriter open = writer();
        background.run(() -> open.write(rows));
    }

    private RowWriter writer() {
        if (writer == null) {
            writer = new RowWriter(draft, draft.schema());
        }
        return writer;
    }

    /** The files that have every row so far. Rows that are added later are not in this list. */
    public List<LiveFile> live() {
        finishWriting();
        if (stored == null) {
            stored = plan();
        }
        return Stream.concat(stored.stream(), added.stream()).toList();
    }

    private void finishWriting() {
        background.await(0);
        RowWriter open = writer;
        writer = null;
        if (open != null) {
            try (open) {
                open.finish().forEach(file -> added.add(new LiveFile(draft, file, List.of(), Map.of())));
            }
        }
    }

    private List<LiveFile> plan() {
        Schema schema = draft.schema();
        Collection<String> bounded = schema.identifierFieldIds().isEmpty()
                ? schema.columns().stream()
                        .limit(BOUNDED_COLUMNS)
                        .map(Types.NestedField::name)
                        .toList()
                : schema.identifierFieldNames();
        List<LiveFile> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = draft.table()
                .newScan()
                .planWith(draft.workers())
                .includeColumnStats(bounded)
                .planFiles()) {
            tasks.forEach(task ->
                    files.add(new LiveFile(draft, task.file(), task.deletes(), PartitionUtil.constantsMap(task))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        files.sort(Comparator.comparing(file -> file.file().dataSequenceNumber()));
        return files;
    }

    /** Makes what has changed a snapshot of the draft. */
    public void snapshot() {
        finishWriting();
        List<LiveFile> touched = Stream.concat(requireNonNullElse(stored, List.<LiveFile>of()).stream(), added.stream())
                .filter(LiveFile::isTouched)
                .toList();
        if (touched.isEmpty() && added.isEmpty()) {
            return;
        }
        boolean copies = COPY_ON_WRITE.equals(draft.current().properties().get(WRITE_MODE));
        RowDelta delta = draft.working(draft.table().newRowDelta());
        Optional.ofNullable(draft.current().currentSnapshot())
                .ifPresent(from -> delta.validateFromSnapshot(from.snapshotId()));
        Map<Boolean, List<LiveFile>> leave =
                touched.stream().collect(Collectors.partitioningBy(file -> copies || isMostlyDeleted(file)));
        List<LiveFile> leaving = leave.getOrDefault(true, List.of());
        leaving.forEach(file -> file.ownDeleteFiles().forEach(delta::removeDeletes));
        copy(leaving).forEach(delta::addRows);
        DeleteFiles.write(draft, leave.getOrDefault(false, List.of()), delta);
        for (LiveFile file : leaving) {
            if (added.remove(file)) {
                draft.discard(file.file().location());
            } else {
                delta.removeRows(file.file());
            }
        }
        added.forEach(file -> delta.addRows(file.file()));
        delta.commit();
        forget();
    }

    /** Past half, readers would spend more on the deletes than writing the rest again costs. */
    private static boolean isMostlyDeleted(LiveFile file) {
        return 2 * file.deleted().cardinality() > file.file().recordCount();
    }

    /** Writes the rows of some of the snapshot's files again, without those that are deleted and without dropped columns. */
    public void rewrite(Function<List<LiveFile>, List<LiveFile>> choice) {
        snapshot();
        List<LiveFile> files = choice.apply(live());
        if (!files.isEmpty()) {
            RewriteFiles rewrite = draft.working(draft.table().newRewrite())
                    .validateFromSnapshot(draft.current().currentSnapshot().snapshotId());
            copy(files).forEach(rewrite::addFile);
            for (LiveFile file : files) {
                rewrite.deleteFile(file.file());
                file.ownDeleteFiles().forEach(rewrite::deleteFile);
            }
            rewrite.commit();
            forget();
        }
    }

    /** From format 3 on, a row that is only moved keeps its lineage. */
    private List<DataFile> copy(List<LiveFile> files) {
        Schema schema = draft.current().formatVersion() < 3
                ? draft.schema()
                : MetadataColumns.schemaWithRowLineage(draft.schema());
        try (RowWriter copies = new RowWriter(draft, schema)) {
            files.stream()
                    .filter(file -> file.deleted().cardinality() < file.file().recordCount())
                    .forEach(file -> file.forEach(schema.columns(), (row, position) -> copies.write(row)));
            return copies.finish();
        }
    }

    /** Removes every row. Files that {@link #live} gave before can still be read. */
    public void clear() {
        snapshot();
        if (draft.current().currentSnapshot() != null) {
            draft.table()
                    .newDelete()
                    .deleteFromRowFilter(Expressions.alwaysTrue())
                    .commit();
        }
        forget();
    }

    /** Has the files looked at again, as they must be after a change of schema. Call {@link #snapshot} first. */
    public void forget() {
        stored = null;
        added.clear();
    }

    @Override
    public void close() {
        background.abandon();
        if (writer != null) {
            writer.close();
        }
    }
}
