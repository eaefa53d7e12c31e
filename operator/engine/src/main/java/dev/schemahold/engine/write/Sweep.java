package dev.schemahold.engine.write;

import dev.schemahold.core.row.Row;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.state.HeldValueStore.Retention;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a replacement of a keyed table: every row that it was not told to keep goes as if deleted, with what is parked of it. */
final class Sweep {
    private final Stage rows;
    private final ParkedValues parkedValues;
    private final @Nullable Retention parked;
    private final Stage.@Nullable Bounds within;
    private final Stage.@Nullable Tombstone tombstone;

    /** A sweep within bounds leaves the parked values alone. */
    Sweep(Stage rows, ParkedValues parkedValues, Stage.@Nullable Bounds within, Stage.@Nullable Tombstone tombstone) {
        this.rows = rows;
        this.parkedValues = parkedValues;
        this.within = within;
        this.tombstone = tombstone;
        parked = within != null || parkedValues.isEmpty() ? null : parkedValues.retain();
        if (parked != null && tombstone != null) {
            // The rows that turn out to be kept lose the mark again.
            parkedValues.replaceAll(row -> row.withSinkOnly(values -> values.deletedBy(tombstone)));
        }
    }

    /** A soft delete keeps the row's values, so it keeps those that are held. A row that never arrived must not arrive later. */
    static boolean outlivesDelete(ParkedRow row, Stage.@Nullable Tombstone tombstone) {
        return tombstone != null && (!row.whole() || row.withdrawn());
    }

    /** Takes keys as the destination has them. */
    void keep(List<Row> keys) {
        rows.add(keys);
    }

    void keepParked(Stream<String> ids) {
        if (parked != null) {
            parked.keep(ids.toList());
        }
    }

    /** Gives how many of the table's rows it changed. */
    long finish() {
        long swept = rows.sweep(within, tombstone);
        if (parked != null) {
            keepWhatOutlivesDelete();
            parkedValues.sweep(parked);
        }
        return swept;
    }

    private void keepWhatOutlivesDelete() {
        for (List<ParkedRow> page = tombstone == null ? List.of() : parkedValues.page("");
                !page.isEmpty();
                page = parkedValues.page(page.get(page.size() - 1).id())) {
            keepParked(
                    page.stream().filter(row -> outlivesDelete(row, tombstone)).map(ParkedRow::id));
        }
    }
}
