package dev.schemahold.engine.rows;

import dev.schemahold.core.row.Row;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.state.HeldValueStore.Retention;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a replacement of a keyed table: every row that it was not told to keep goes as if deleted, with what is parked of it. */
final class Sweep {
    private final Stage rows;
    private final Ledger ledger;
    private final @Nullable Retention parked;
    private final Stage.@Nullable Bounds within;
    private final Stage.@Nullable Tombstone tombstone;

    /** A sweep within bounds leaves the ledger alone. */
    Sweep(Stage rows, Ledger ledger, Stage.@Nullable Bounds within, Stage.@Nullable Tombstone tombstone) {
        this.rows = rows;
        this.ledger = ledger;
        this.within = within;
        this.tombstone = tombstone;
        parked = within != null || ledger.isEmpty() ? null : ledger.retain();
        if (parked != null && tombstone != null) {
            // The rows that turn out to be kept lose the mark again.
            ledger.replaceAll(row -> Packed.marked(row, tombstone));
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
            ledger.sweep(parked);
        }
        return swept;
    }

    private void keepWhatOutlivesDelete() {
        for (List<ParkedRow> page = tombstone == null ? List.of() : ledger.page("");
                !page.isEmpty();
                page = ledger.page(page.get(page.size() - 1).id())) {
            keepParked(
                    page.stream().filter(row -> outlivesDelete(row, tombstone)).map(ParkedRow::id));
        }
    }
}
