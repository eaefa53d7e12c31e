package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes to a table with no key, which is a bag of rows: each is found by all its values, and may be there twice. */
final class KeylessWriter extends TableWriter {
    private static final String NO_KEY = "{}";

    private Set<List<String>> incomplete = Set.of();

    KeylessWriter(SinkTransaction tx, RowLayout layout, Dialect dialect, ParkedValues parkedValues) {
        super(tx, layout, dialect, parkedValues);
    }

    /** An update is a delete and an insert, unless that would lose what the row has in other columns. */
    @Override
    public void apply(List<RowChange> changes) {
        Remnants remnants = new Remnants(layout, parkedValues);
        KeylessFold fold =
                KeylessFold.of(remnants.fill(changes.stream().map(this::widened).toList()));
        // A row cannot be found by a value that was too large to read.
        if (fold.incomplete()
                || changes.stream()
                        .anyMatch(change ->
                                change.before() != null && change.before().hasOversized())) {
            incomplete = Set.of(List.of());
        }
        Map<Row, Integer> net = new LinkedHashMap<>();
        fold.gone().forEach(row -> net.merge(row, -1, Integer::sum));
        fold.added().forEach(row -> net.merge(row, 1, Integer::sum));
        Consumer<KeylessFold.Move> apart = move -> {
            net.merge(move.from(), -1, Integer::sum);
            net.merge(move.to(), 1, Integer::sum);
        };
        List<Row> inPlace = new ArrayList<>();
        if (!fold.moves().isEmpty()
                && tx.writable(layout.table()).size() > sent().columns().size()) {
            List<KeylessFold.Move> leaving = new ArrayList<>();
            Consumer<KeylessFold.Move> held =
                    remnants.keptColumns().isEmpty() && extras.columns().isEmpty() ? apart : leaving::add;
            inBatches(fold.moves(), moves -> divide(moves, inPlace::add, held, apart));
            withdraw(leaving);
        } else {
            fold.moves().forEach(apart);
        }
        List<Row> gone = new ArrayList<>();
        List<Row> added = new ArrayList<>();
        net.forEach((row, count) -> (count < 0 ? gone : added).addAll(Collections.nCopies(Math.abs(count), row)));
        inBatches(gone, this::delete);
        if (!inPlace.isEmpty()) {
            changed += tx.updateOneEach(sent(), inPlace);
        }
        append(added, remnants);
    }

    private RowChange widened(RowChange change) {
        Row before = change.before();
        Row after = change.after();
        return new RowChange(
                change.operation(), before == null ? null : widened(before), after == null ? null : widened(after));
    }

    /** Sorts moves: from one delivered row to another, from a delivered row to one that is held, and the rest. */
    private void divide(
            List<KeylessFold.Move> moves,
            Consumer<Row> inPlace,
            Consumer<KeylessFold.Move> held,
            Consumer<KeylessFold.Move> apart) {
        int[] cells = sentCells();
        Map<String, ParkedRow> parked =
                parked(moves.stream().map(KeylessFold.Move::from).toList());
        for (KeylessFold.Move move : moves) {
            Row from = !parked.isEmpty() && parked.containsKey(id(move.from())) ? null : stored(move.from(), cells);
            Row to = from == null ? null : stored(move.to(), cells);
            if (from == null) {
                apart.accept(move);
            } else if (to == null) {
                held.accept(move);
            } else {
                RowBuilder both = new RowBuilder(2 * cells.length);
                both.addAll(from);
                both.addAll(to);
                inPlace.accept(both.build());
            }
        }
    }

    /** Takes the old rows out of the table, and parks the new with what the old had in other columns, which may be its only copy. */
    private void withdraw(List<KeylessFold.Move> moves) {
        int[] cells = sentCells();
        inWithdrawals(moves, page -> {
            Remnants remnants = new Remnants(layout, parkedValues);
            List<Row> old = page.stream()
                    .map(move -> requireNonNull(stored(move.from(), cells)))
                    .toList();
            List<Row> taken = extras.pack(remnants.keptColumns(), others -> tx.takeOneEach(sent(), old, others));
            append(
                    IntStream.range(0, page.size())
                            .mapToObj(i -> remnants.carry(page.get(i).to(), taken.get(i)))
                            .toList(),
                    remnants);
            changed += page.size();
        });
    }

    private void append(List<Row> rows, Remnants remnants) {
        if (remnants.any()) {
            RowGroups groups = new RowGroups(layout, false);
            inBatches(rows, batch -> park(batch, groups, (row, parked) -> remnants.fit(fitter, row, parked)));
            changed += groups.flush(extras.unpacking(RowGroups.Sink.appending(tx)));
        } else {
            append(rows);
        }
    }

    private int[] sentCells() {
        return cells(i -> isSent(layout.cells().get(i)));
    }

    /** The given cells of a row, as they are stored. Null unless it is stored, with just those. */
    private @Nullable Row stored(Row row, int[] cells) {
        Row stored = stored(row);
        return stored != null && Arrays.equals(cells, cells(i -> !stored.isUnsent(i))) ? stored.select(cells) : null;
    }

    private int[] cells(IntPredicate wanted) {
        return IntStream.range(0, layout.cells().size()).filter(wanted).toArray();
    }

    private @Nullable Row stored(Row row) {
        return fitter.clean(row) ? row : fitter.fit(row, null, Set.of()).row();
    }

    private Map<String, ParkedRow> parked(List<Row> rows) {
        return parkedValues.isEmpty()
                ? Map.of()
                : parkedValues.find(rows.stream().map(this::id).toList());
    }

    private void delete(List<Row> rows) {
        Map<String, ParkedRow> before = parked(rows);
        Map<String, ParkedRow> after = new HashMap<>(before);
        RowGroups groups = new RowGroups(layout, false);
        for (Row row : rows) {
            ParkedRow parked = after.isEmpty() ? null : after.get(id(row));
            if (parked != null && parked.keepsRow() && parked.copies() > 0) {
                after.put(parked.id(), parked.times(parked.copies() - 1));
            } else {
                Optional.ofNullable(stored(row)).ifPresent(groups::add);
            }
        }
        after.forEach((id, parked) -> parkedValues.put(before.get(id), parked.copies() == 0 ? null : parked));
        parkedValues.flush();
        changed += groups.flush(extras.unpacking(tx::deleteOneEach));
    }

    @Override
    void insert(List<Row> rows, RowGroups.Sink sink) {
        RowGroups groups = new RowGroups(layout, false);
        List<Row> doubtful = new ArrayList<>();
        for (Row given : rows) {
            Row row = widened(given);
            if (fitter.clean(row)) {
                groups.add(row);
            } else {
                doubtful.add(row);
            }
        }
        inBatches(doubtful, batch -> park(batch, groups, (row, parked) -> fitter.fit(row, parked, Set.of())));
        changed += groups.flush(sink);
    }

    private void park(List<Row> rows, RowGroups groups, BiFunction<Row, @Nullable ParkedRow, Fitter.Fitted> fit) {
        Map<String, ParkedRow> before = parked(rows);
        Map<String, ParkedRow> after = new HashMap<>(before);
        for (Row row : rows) {
            String id = id(row);
            ParkedRow parked = after.get(id);
            Fitter.Fitted fitted = fit.apply(row, parked);
            if (fitted.row() != null) {
                groups.add(fitted.row());
            } else {
                long copies = parked != null && parked.keepsRow() ? parked.copies() + 1 : 1;
                after.put(id, requireNonNull(fitted.parked(id, () -> NO_KEY, copies)));
            }
        }
        after.forEach((id, parked) -> parkedValues.put(before.get(id), parked));
        parkedValues.flush();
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
    public Replacement reload(Stage.@Nullable Bounds within, List<Column> watched) {
        // What is parked of a column that the source has dropped cannot be read again either.
        lostOwnValues = (!watched.isEmpty() && parkedValues.hasKept())
                || layout.cells().stream()
                        .anyMatch(mapping -> mapping.sourceId() == 0
                                && parkedValues.tally().held().containsKey(mapping.id()));
        parkedValues.clearValues();
        Stage stage = tx.stage(sent());
        return replacement(sent(), stage::add, () -> {
            long before = filled(watched);
            long removed = stage.removeSurplus();
            boolean emptied = removed > 0 && filled(watched) < before;
            long added = stage.addMissing();
            removedRows = removed > 0;
            lostOwnValues |=
                    emptied && (added > 0 || !parkedValues.tally().held().isEmpty());
            changed += removed + added;
        });
    }

    private long filled(List<Column> columns) {
        return columns.isEmpty() ? 0 : tx.countFilled(new Target(layout.table(), columns, 0), Long.MAX_VALUE);
    }

    @Override
    public @Nullable Row withOwnValues(Row deleted, List<Column> own) {
        return hasValuesIn(own) ? deleted : null;
    }

    @Override
    public Runnable restore(List<ParkedRow> page, Set<Integer> waive) {
        RowGroups groups = new RowGroups(layout, false);
        for (ParkedRow before : page) {
            if (before.keepsRow()) {
                Fitter.Fitted fitted = fitter.fit(unsent(before), before, waive);
                Row row = fitted.row();
                parkedValues.put(
                        before, row == null ? fitted.parked(before.id(), () -> NO_KEY, before.copies()) : null);
                for (long copy = 0; row != null && copy < before.copies(); copy++) {
                    groups.add(row);
                }
            }
        }
        Runnable parkedValuesWrites = parkedValues.flushLater(page);
        return () -> {
            parkedValuesWrites.run();
            changed += groups.flush(extras.unpacking(RowGroups.Sink.appending(tx)));
        };
    }

    @Override
    public void truncate() {
        parkedValues.clear();
        changed += tx.stage(sent()).removeSurplus();
    }

    @Override
    public Set<List<String>> incomplete() {
        return incomplete;
    }

    private String id(Row row) {
        return BagIds.of(layout, row);
    }
}
