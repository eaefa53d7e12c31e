package dev.schemahold.engine.job;

import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.write.Masker;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads some of a snapshot's rows, masks them, and hands them over in batches with a cell for each mapping. */
public final class SnapshotReader {
    /** Little enough for the sockets to buffer, so that neither server waits while the other is served. */
    private static final long BATCH_BYTES = 1 << 20;

    private final List<Integer> columns;
    private final int keySize;
    private final int[] cells;
    private final boolean asRead;
    private final Masker masker;
    private List<Row> batch = new ArrayList<>();
    private long bytes;
    private long count;
    private List<String> last = List.of();

    /** Reads the key, and those of the other cells that are wanted and that the source still has. */
    public SnapshotReader(
            StreamSettings stream,
            SourceTable shape,
            NameHistory nameHistory,
            RowLayout layout,
            Predicate<CellMapping> wanted) {
        keySize = layout.keySize();
        List<CellMapping> all = layout.cells();
        columns = IntStream.range(0, all.size())
                .filter(i -> i < keySize || (all.get(i).sourceId() != 0 && wanted.test(all.get(i))))
                .mapToObj(i -> all.get(i).sourceId())
                .toList();
        cells = all.stream()
                .mapToInt(mapping -> columns.indexOf(mapping.sourceId()))
                .toArray();
        asRead = columns.size() == all.size();
        masker = Masker.of(stream, shape, nameHistory, columns);
    }

    /** The source's ids of the columns that it reads, the key's first. */
    public List<Integer> columns() {
        return columns;
    }

    public List<Integer> key() {
        return columns.subList(0, keySize);
    }

    public long count() {
        return count;
    }

    /** The key of the last row, when the rows were in order. */
    public List<String> last() {
        return last;
    }

    public void run(Snapshot snapshot, Selection selection, Consumer<List<Row>> sink) {
        snapshot.read(selection, row -> {
            Row masked = masker.apply(row);
            batch.add(asRead ? masked : masked.select(cells));
            bytes += masked.weight();
            if (bytes >= BATCH_BYTES) {
                flush(selection, sink);
            }
        });
        flush(selection, sink);
    }

    private void flush(Selection selection, Consumer<List<Row>> sink) {
        if (batch.isEmpty()) {
            return;
        }
        List<Row> rows = batch;
        batch = new ArrayList<>();
        bytes = 0;
        count += rows.size();
        last = IntStream.range(0, selection.order().size())
                .mapToObj(rows.get(rows.size() - 1)::required)
                .toList();
        sink.accept(rows);
    }
}
