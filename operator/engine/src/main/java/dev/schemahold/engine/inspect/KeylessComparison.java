package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Selection;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compares a table with no key, as a bag of rows. Its differences have no key to be named by. */
final class KeylessComparison {
    private static final int MOST_ROWS = 200_000;

    private final VerifiedTable verified;
    private final int[] compared;
    private final Target target;
    private final UnaryOperator<Row> actual;
    private final Tally tally;

    /** The rows that are kept back, by the cells that are compared: a hold's name for each copy. */
    private final Map<Row, Deque<String>> keptBack = new HashMap<>();

    KeylessComparison(VerifiedTable verified) {
        this.verified = verified;
        tally = new Tally(verified);
        compared = verified.compared();
        target = verified.target();
        actual = verified.actualRows();
    }

    Verification run() {
        return verified.atDestination(SinkTransaction::isIndexed) ? byChecksum() : byScans();
    }

    /** Only the rows in the buckets that differ are kept in memory. */
    private Verification byScans() {
        BucketSums sums = new BucketSums();
        Function<Row, @Nullable Row> expected = verified.expectedRows();
        Row unfit = Row.of();
        long rows = verified.scanSource(batch -> batch.stream()
                .map(row -> requireNonNullElse(expected.apply(row), unfit))
                .forEach(row -> sums.add(row, row, 1)));
        verified.scanDestination(target, batch -> batch.stream().map(actual).forEach(row -> sums.add(row, row, -1)));
        if (!sums.differ()) {
            return tally.of(rows);
        }
        Map<Row, Integer> delivered = new HashMap<>();
        verified.scanDestination(target, batch -> {
            batch.stream().map(actual).filter(sums::differ).forEach(row -> delivered.merge(row, 1, Integer::sum));
            if (delivered.size() > MOST_ROWS) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "it has no key, and too many of its rows differ to tell which",
                        "Run schemahold resync");
            }
        });
        return match(delivered, row -> sums.differ(requireNonNullElse(expected.apply(row), unfit)));
    }

    private Verification byChecksum() {
        Selection all = Selection.of(verified.reader().columns(), new Selection.All());
        Checksum there = verified.atSource(snapshot -> snapshot.checksum(all));
        Checksum here = verified.atDestination(tx -> tx.checksum(target, List.of(), List.of()));
        if (verified.summable() && there.rows() == here.rows() && there.digest().equals(here.digest())) {
            return tally.of(there.rows());
        }
        if (Math.max(verified.layout().filtered() ? 0 : there.rows(), here.rows()) > MOST_ROWS) {
            boolean differ = there.rows() != here.rows() || there.isLike(here);
            if (differ
                    && verified.summable()
                    && verified.table().state().parked().held().isEmpty()) {
                tally.add(new Verification.Difference(List.of(), Verification.Kind.CHANGED, List.of(), null));
                return tally.of(there.rows());
            }
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "it has no key and more than " + MOST_ROWS + " rows, and checksums cannot decide",
                    "Name a key in its stream");
        }
        Map<Row, Integer> delivered = new HashMap<>();
        verified.atDestination(tx -> tx.read(target, Query.all()))
                .forEach(row -> delivered.merge(actual.apply(row), 1, Integer::sum));
        return match(delivered, row -> true);
    }

    /** Pairs some of the source's rows with the destination's that stand for them. */
    private Verification match(Map<Row, Integer> delivered, Predicate<Row> among) {
        verified.withHeldValues((tx, parkedValues) -> {
            parkedValues.inPages(
                    page -> page.stream().filter(ParkedRow::keepsRow).forEach(this::note));
            return delivered;
        });
        long rows = verified.scanSource(batch -> batch.stream().filter(among).forEach(row -> match(row, delivered)));
        delivered
                .values()
                .forEach(count -> Collections.nCopies(
                                count, new Verification.Difference(List.of(), Verification.Kind.EXTRA, List.of(), null))
                        .forEach(tally::add));
        return tally.of(rows);
    }

    private void note(ParkedRow parked) {
        RowBuilder cells = new RowBuilder(compared.length);
        for (int i = 0; i < compared.length; i++) {
            ParkedCell cell = parked.cells().get(mapping(i).id());
            cells.add(cell == null ? null : cell.value());
        }
        verified.holdOn(parked)
                .ifPresent(hold -> keptBack.computeIfAbsent(cells.build(), row -> new ArrayDeque<>())
                        .addAll(Collections.nCopies((int) Math.min(parked.copies(), MOST_ROWS), hold)));
    }

    /** The hold that keeps back a copy of a source's row, for a column that need not be at either end. */
    private @Nullable String holder(Row row) {
        RowBuilder cells = new RowBuilder(compared.length);
        Arrays.stream(compared).forEach(cell -> cells.add(row.text(cell)));
        Deque<String> holds = keptBack.get(cells.build());
        return holds == null ? null : holds.poll();
    }

    private void match(Row row, Map<Row, Integer> delivered) {
        RowBuilder cells = new RowBuilder(compared.length);
        for (int i = 0; i < compared.length; i++) {
            String value = row.text(compared[i]);
            Optional<String> expected = value == null ? Optional.empty() : verified.expected(mapping(i), value);
            if (expected.isEmpty() && (value != null || !mapping(i).column().nullable())) {
                tally.add(new Verification.Difference(
                        List.of(),
                        Verification.Kind.MISSING,
                        List.of(),
                        verified.holdOn(mapping(i).id()).orElse(null)));
                return;
            }
            cells.add(expected.orElse(null));
        }
        Row wanted = cells.build();
        if (delivered.getOrDefault(wanted, 0) > 0) {
            delivered.merge(wanted, -1, Integer::sum);
        } else {
            tally.add(new Verification.Difference(List.of(), Verification.Kind.MISSING, List.of(), holder(row)));
        }
    }

    private CellMapping mapping(int cell) {
        return verified.layout().cells().get(compared[cell]);
    }
}
