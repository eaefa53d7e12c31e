package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.SinkOnlyValues;
import dev.schemahold.engine.state.format.ParkedForms;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.RowChange;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes to a table with no key, which is a bag of rows: each is found by all its values, and may be there twice. */
final class KeylessWriter extends TableWriter {

    private static final String NO_KEY = "{}";

    private final RowIdentity.WholeRow identity;
    private Set<List<String>> incomplete = Set.of();
    private @Nullable Supplier<RuntimeException> notFound;

    /**
     * A row to add, with what it has that the log does not send. That stays with it through an update.
     *
     * @param dropped its values in columns that the source has dropped
     */
    private record Arrival(
            Row row,
            Map<Integer, ParkedCell> dropped,
            @Nullable SinkOnlyValues sinkOnly) {

        Arrival(Row row) {
            this(row, Map.of(), null);
        }
    }

    KeylessWriter(
            SinkTransaction tx,
            RowIdentity.WholeRow identity,
            Dialect dialect,
            ParkedValues parkedValues,
            Instant now) {
        super(tx, identity.layout(), dialect, parkedValues, now);
        this.identity = identity;
    }

    @Override
    public void requireOldRows(Supplier<RuntimeException> otherwise) {
        notFound = otherwise;
    }

    /** An update is a delete and an insert, unless that would lose what the row has in other columns. */
    @Override
    public void apply(List<RowChange> changes) {
        KeylessFold fold = KeylessFold.of(changes);
        // A row cannot be found by a value that was too large to read.
        if (fold.incomplete()
                || changes.stream()
                        .anyMatch(change ->
                                change.before() != null && change.before().hasOversized())) {
            incomplete = Set.of(List.of());
        }
        Map<Row, Integer> net = new LinkedHashMap<>();
        List<KeylessFold.Move> moves = new ArrayList<>();
        List<Arrival> carried = new ArrayList<>();
        Map<String, Deque<ParkedRow>> unparked =
                unpark(Stream.concat(fold.gone().stream(), fold.moves().stream().map(KeylessFold.Move::from))
                        .toList());
        for (KeylessFold.Move move : fold.moves()) {
            take(unparked, move.from())
                    .ifPresentOrElse(
                            old -> carried.add(new Arrival(move.to(), cells(old, false), old.sinkOnly())),
                            () -> moves.add(move));
        }
        fold.gone().stream()
                .filter(row -> take(unparked, row).isEmpty())
                .forEach(row -> net.merge(row, -1, Integer::sum));
        fold.added().forEach(row -> net.merge(row, 1, Integer::sum));
        Consumer<KeylessFold.Move> apart = move -> {
            net.merge(move.from(), -1, Integer::sum);
            net.merge(move.to(), 1, Integer::sum);
        };
        List<Row> inPlace = new ArrayList<>();
        if (!moves.isEmpty()
                && tx.writable(layout.table()).size() > sent().columns().size()) {
            List<KeylessFold.Move> leaving = new ArrayList<>();
            Consumer<KeylessFold.Move> held =
                    dropped().isEmpty() && sinkOnly.columns().isEmpty() ? apart : leaving::add;
            inBatches(moves, batch -> divide(batch, inPlace::add, held, apart));
            inWithdrawals(leaving, this::withdraw);
        } else {
            moves.forEach(apart);
        }
        List<Row> gone = new ArrayList<>();
        List<Row> added = new ArrayList<>();
        net.forEach((row, count) -> (count < 0 ? gone : added).addAll(Collections.nCopies(Math.abs(count), row)));
        inBatches(gone, this::delete);
        if (!inPlace.isEmpty()) {
            int width = sent().columns().size();
            int[] next = IntStream.range(width, 2 * width).toArray();
            long growth = filled(inPlace.stream().map(row -> row.select(next)))
                    - filled(inPlace.stream().map(row -> row.first(width)));
            changed += growing(growth, () -> writes.updateOneEach(sent(), inPlace));
        }
        append(added);
        add(carried, new RowGroups(sinkOnly, false), writes::append);
    }

    /**
     * Removes a parked copy of each of these rows that has more than the log shows, and gives those by the id of what it shows.
     * That is not the id under which they are parked, so it reads all parked values.
     */
    private Map<String, Deque<ParkedRow>> unpark(List<Row> rows) {
        Map<String, Deque<ParkedRow>> taken = new HashMap<>();
        if (rows.isEmpty()
                || parkedValues.isEmpty()
                || !(parkedValues.hasSinkValues()
                        || layout.cells().stream().anyMatch(mapping -> mapping.sourceId() == 0))) {
            return taken;
        }
        Map<String, Long> wanted = rows.stream().collect(Collectors.groupingBy(identity::id, Collectors.counting()));
        parkedValues.replaceAll(row -> {
            String shown = ParkedForms.keylessId(RowIdentity.WholeRow.values(cells(row, true)), null);
            if (!wanted.containsKey(shown)
                    || !row.keepsRow()
                    || (!row.withdrawn() && cells(row, false).isEmpty())) {
                return row;
            }
            Deque<ParkedRow> copies = taken.computeIfAbsent(shown, id -> new ArrayDeque<>());
            long count = Math.min(row.copies(), wanted.get(shown) - copies.size());
            copies.addAll(Collections.nCopies((int) count, row));
            return row.times(row.copies() - count);
        });
        return taken;
    }

    private Optional<ParkedRow> take(Map<String, Deque<ParkedRow>> unparked, Row row) {
        return unparked.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(unparked.get(identity.id(row))).map(Deque::poll);
    }

    /** A parked row's values in the columns that the source still sends, or in the others. */
    private Map<Integer, ParkedCell> cells(ParkedRow row, boolean sent) {
        Map<Integer, ParkedCell> cells = new HashMap<>();
        for (CellMapping mapping : layout.cells()) {
            ParkedCell cell = row.cells().get(mapping.id());
            if (cell != null && cell.hasValue() && sent == (mapping.sourceId() != 0)) {
                cells.put(mapping.id(), cell);
            }
        }
        return cells;
    }

    /** The columns that have left the source and that the table still has. */
    private List<CellMapping> dropped() {
        return layout.cells().stream()
                .filter(mapping -> mapping.sourceId() == 0 && mapping.to() != null)
                .toList();
    }

    /** Sorts moves: from one delivered row to another, from a delivered row to one that may be held, and the rest. */
    private void divide(
            List<KeylessFold.Move> moves,
            Consumer<Row> inPlace,
            Consumer<KeylessFold.Move> held,
            Consumer<KeylessFold.Move> apart) {
        int[] cells = sentCells();
        Map<String, ParkedRow> parked =
                parked(moves.stream().map(KeylessFold.Move::from).toList());
        for (KeylessFold.Move move : moves) {
            Row from = !parked.isEmpty() && parked.containsKey(identity.id(move.from()))
                    ? null
                    : stored(move.from(), cells);
            Row to = from == null ? null : stored(move.to(), cells);
            if (from == null) {
                apart.accept(move);
            } else if (to == null || !fitsInPlace(from, move.to())) {
                held.accept(move);
            } else {
                inPlace.accept(
                        new RowBuilder(2 * cells.length).addAll(from).addAll(to).build());
            }
        }
    }

    /**
     * Whether a new row surely fits beside what the stored one has in other columns. That is looked up by the cells that any sink can
     * compare, so others may be found with it.
     */
    private boolean fitsInPlace(Row from, Row to) {
        return !room.isLimited()
                || room.takesInPlace(requireNonNull(stored(to)), (columns, most) -> {
                    List<Column> sent = sent().columns();
                    int[] known = IntStream.range(0, sent.size())
                            .filter(i ->
                                    !from.isNull(i) && isComparable(sent.get(i).type()))
                            .toArray();
                    Query query = known.length == 0
                            ? Query.all()
                            : Query.where(
                                    IntStream.of(known).mapToObj(sent::get).toList(), List.of(from.select(known)));
                    return tx.read(new Target(layout.table(), columns, 0), query.page(List.of(), List.of(), most));
                });
    }

    private static boolean isComparable(DataType type) {
        return type.values() instanceof Values.Integral || type.values() instanceof Values.Characters;
    }

    /** Takes the old rows out of the table, and parks or adds the new with what the old had in other columns, which may be its only copy. */
    private void withdraw(List<KeylessFold.Move> moves) {
        int[] cells = sentCells();
        List<CellMapping> dropped = dropped();
        List<Row> old = moves.stream()
                .map(move -> requireNonNull(stored(move.from(), cells)))
                .toList();
        List<Arrival> arrivals = new ArrayList<>();
        for (SinkOnlyColumns.Withdrawn taken : sinkOnly.read(
                dropped.stream().map(CellMapping::column).toList(),
                others -> growing(-filled(old.stream()), () -> tx.takeOneEach(sent(), old, others)))) {
            Map<Integer, ParkedCell> values = new HashMap<>();
            for (int i = 0; i < dropped.size(); i++) {
                Column column = dropped.get(i).column();
                // A NULL counts, or the column's default would replace it.
                if (!taken.row().isNull(i) || column.nullable()) {
                    values.put(
                            dropped.get(i).id(),
                            ParkedCell.companion(
                                    sinkOnly.typeOf(column), taken.row().text(i)));
                }
            }
            arrivals.add(new Arrival(
                    moves.get(arrivals.size()).to(),
                    values,
                    taken.values().values().isEmpty() ? null : taken.values()));
        }
        add(arrivals, new RowGroups(sinkOnly, false), writes::append);
        changed += moves.size();
    }

    /** Runs a write that changes the number of rows by so many if it finds each old one. Rows that are all NULL do not count. */
    private <T> T growing(long growth, Supplier<T> write) {
        if (notFound == null) {
            return write.get();
        }
        long before = filled(sent().columns());
        T result = write.get();
        requireFound(filled(sent().columns()) - before == growth);
        return result;
    }

    private void requireFound(boolean found) {
        if (notFound != null && !found) {
            throw notFound.get();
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
                : parkedValues.find(rows.stream().map(identity::id).toList());
    }

    private void delete(List<Row> rows) {
        Map<String, ParkedRow> before = parked(rows);
        Map<String, ParkedRow> after = new HashMap<>(before);
        RowGroups groups = new RowGroups(sinkOnly, false);
        long expected = 0;
        for (Row row : rows) {
            ParkedRow parked = after.isEmpty() ? null : after.get(identity.id(row));
            if (parked != null && parked.keepsRow()) {
                after.compute(parked.id(), (id, same) -> parked.times(parked.copies() - 1));
            } else {
                Row stored = stored(row);
                // One that does not fit is held, or has left a mark as it was discarded.
                requireFound(stored != null || parked != null);
                if (stored != null) {
                    groups.add(stored);
                    expected++;
                }
            }
        }
        before.forEach((id, parked) -> parkedValues.put(parked, after.get(id)));
        parkedValues.flush();
        long deleted = groups.flush(tx::deleteOneEach);
        requireFound(deleted >= expected);
        changed += deleted;
    }

    @Override
    void insert(List<Row> rows, RowGroups.Output output) {
        RowGroups groups = new RowGroups(sinkOnly, false);
        List<Arrival> doubtful = new ArrayList<>();
        for (Row row : rows) {
            if (fitter.clean(row)) {
                groups.add(row);
            } else {
                doubtful.add(new Arrival(row));
            }
        }
        add(doubtful, groups, output);
    }

    /** Parks each row or adds it to the groups, and then writes those. */
    private void add(List<Arrival> rows, RowGroups groups, RowGroups.Output output) {
        inBatches(rows, batch -> {
            List<String> ids = batch.stream()
                    .map(row -> identity.id(row.row(), row.dropped(), row.sinkOnly()))
                    .toList();
            Map<String, ParkedRow> before = parkedValues.find(ids);
            Map<String, ParkedRow> after = new HashMap<>(before);
            for (int i = 0; i < batch.size(); i++) {
                ParkedRow twin = after.get(ids.get(i));
                Fitter.Fitted fitted = fit(batch.get(i), twin);
                if (fitted.row() != null) {
                    groups.add(fitted.row(), fitted.sinkOnly());
                } else {
                    long copies = twin != null && twin.keepsRow() ? twin.copies() + 1 : 1;
                    after.put(ids.get(i), requireNonNull(fitted.parked(ids.get(i), () -> NO_KEY, copies)));
                }
            }
            after.forEach((id, parked) -> parkedValues.put(before.get(id), parked));
            parkedValues.flush();
        });
        changed += groups.flush(output);
    }

    /** Judges a row as if what it brings had been parked, beside the marks of what was discarded of an equal row. */
    private Fitter.Fitted fit(Arrival arrival, @Nullable ParkedRow twin) {
        Map<Integer, ParkedCell> cells = new HashMap<>(twin == null ? Map.of() : twin.cells());
        arrival.dropped()
                .forEach((column, cell) -> cells.compute(
                        column,
                        (id, mark) -> new ParkedCell(
                                ParkedCell.Role.COMPANION,
                                cell.type(),
                                cell.value(),
                                mark == null ? "" : mark.digest())));
        return fitter.fit(arrival.row(), new ParkedRow("", NO_KEY, cells, arrival.sinkOnly(), true, 1), Set.of());
    }

    @Override
    public void merge(List<Row> rows) {
        append(rows);
    }

    @Override
    public Replacement reload(Stage.@Nullable Bounds within, List<Column> watched) {
        // What is parked of a column that the source has dropped cannot be read again either.
        lostOwnValues = (!watched.isEmpty() && parkedValues.hasSinkValues())
                || layout.cells().stream()
                        .anyMatch(mapping -> mapping.sourceId() == 0
                                && parkedValues.tally().held().containsKey(mapping.id()));
        parkedValues.clearValues();
        Stage stage = tx.stage(writes.stamped(sent()));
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

    private static long filled(Stream<Row> rows) {
        return rows.filter(row -> !IntStream.range(0, row.size()).allMatch(row::isNull))
                .count();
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
        RowGroups groups = new RowGroups(sinkOnly, false);
        for (ParkedRow before : page) {
            if (before.keepsRow()) {
                Fitter.Fitted fitted = fitter.fit(unsent(before), before, waive);
                Row row = fitted.row();
                parkedValues.put(
                        before, row == null ? fitted.parked(before.id(), () -> NO_KEY, before.copies()) : null);
                for (long copy = 0; row != null && copy < before.copies(); copy++) {
                    groups.add(row, fitted.sinkOnly());
                }
            }
        }
        Runnable parkedWrites = parkedValues.flushLater(page);
        return () -> {
            parkedWrites.run();
            changed += groups.flush(writes::append);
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
}
