package dev.schemahold.engine.rows;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Digests;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.row.Row;
import dev.schemahold.engine.connector.LogEvent;
import dev.schemahold.engine.connector.Stage;
import dev.schemahold.engine.connector.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes to a table with no key, which is a bag of rows: each is found by all its values, and may be there twice. */
final class KeylessWriter extends Writer {
    private static final int ID_LENGTH = 32;
    private static final String NO_KEY = "{}";

    private Set<List<String>> incomplete = Set.of();

    KeylessWriter(Transaction tx, Routes routes, Dialect dialect, Ledger ledger) {
        super(tx, routes, dialect, ledger);
    }

    @Override
    public void apply(List<RowChange> changes) {
        Map<Row, Integer> net = new LinkedHashMap<>();
        for (RowChange change : changes) {
            Row before = change.before();
            Row after = change.after();
            if (before != null) {
                net.merge(before, -1, Integer::sum);
            } else if (change.operation() != LogEvent.Operation.INSERT) {
                // Nothing says which row it was.
                incomplete = Set.of(List.of());
                continue;
            }
            if (after != null) {
                net.merge(before == null ? after : after.over(before), 1, Integer::sum);
            }
        }
        List<Row> gone = new ArrayList<>();
        List<Row> added = new ArrayList<>();
        net.forEach((row, count) -> (count < 0 ? gone : added).addAll(Collections.nCopies(Math.abs(count), row)));
        inBatches(gone, this::delete);
        append(added);
    }

    private void delete(List<Row> rows) {
        Map<String, ParkedRow> before = ledger.isEmpty()
                ? Map.of()
                : ledger.find(rows.stream().map(this::id).toList());
        Map<String, ParkedRow> after = new HashMap<>(before);
        Outbox outbox = new Outbox(routes, false);
        for (Row row : rows) {
            ParkedRow parked = after.isEmpty() ? null : after.get(id(row));
            if (parked != null && parked.keepsRow() && parked.copies() > 0) {
                after.put(parked.id(), parked.times(parked.copies() - 1));
            } else {
                Optional.ofNullable(
                                fitter.clean(row)
                                        ? row
                                        : fitter.fit(row, null, Set.of()).row())
                        .ifPresent(outbox::add);
            }
        }
        after.forEach((id, parked) -> ledger.put(before.get(id), parked.copies() == 0 ? null : parked));
        ledger.flush();
        changed += outbox.flush(tx::deleteOneEach);
    }

    @Override
    void insert(List<Row> rows, Outbox.Sink sink) {
        Outbox outbox = new Outbox(routes, false);
        List<Row> doubtful = new ArrayList<>();
        for (Row row : rows) {
            if (fitter.clean(row)) {
                outbox.add(row);
            } else {
                doubtful.add(row);
            }
        }
        inBatches(doubtful, batch -> park(batch, outbox));
        changed += outbox.flush(sink);
    }

    private void park(List<Row> rows, Outbox outbox) {
        Map<String, ParkedRow> before = ledger.find(rows.stream().map(this::id).toList());
        Map<String, ParkedRow> after = new HashMap<>(before);
        for (Row row : rows) {
            String id = id(row);
            ParkedRow parked = after.get(id);
            Fitter.Fitted fitted = fitter.fit(row, parked, Set.of());
            if (fitted.row() != null) {
                outbox.add(fitted.row());
            } else {
                long copies = parked != null && parked.keepsRow() ? parked.copies() + 1 : 1;
                after.put(id, requireNonNull(fitted.parked(id, () -> NO_KEY, copies)));
            }
        }
        after.forEach((id, parked) -> ledger.put(before.get(id), parked));
        ledger.flush();
    }

    @Override
    public void merge(List<Row> rows) {
        append(rows);
    }

    @Override
    public void patch(List<Row> rows) {
        throw new IllegalStateException("A table with no key is read again as a whole");
    }

    @Override
    public Replacement reload(Stage.@Nullable Bounds within) {
        ledger.clearValues();
        return stage();
    }

    @Override
    public Runnable restore(List<ParkedRow> page, Set<Integer> waive) {
        Outbox outbox = new Outbox(routes, false);
        for (ParkedRow before : page) {
            if (before.keepsRow()) {
                Fitter.Fitted fitted = fitter.fit(unsent(before), before, waive);
                Row row = fitted.row();
                ledger.put(before, row == null ? fitted.parked(before.id(), () -> NO_KEY, before.copies()) : null);
                for (long copy = 0; row != null && copy < before.copies(); copy++) {
                    outbox.add(row);
                }
            }
        }
        Runnable ledgerWrites = ledger.flushLater(page);
        return () -> {
            ledgerWrites.run();
            changed += outbox.flush(Outbox.Sink.appending(tx));
        };
    }

    @Override
    public void truncate() {
        ledger.clear();
        stage().finish();
    }

    @Override
    public Set<List<String>> incomplete() {
        return incomplete;
    }

    private String id(Row row) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            if (row.length(i) >= 0) {
                parts.add(Integer.toString(routes.routes().get(i).id()));
                parts.add(row.required(i));
            }
        }
        return Digests.of(ID_LENGTH, parts);
    }
}
