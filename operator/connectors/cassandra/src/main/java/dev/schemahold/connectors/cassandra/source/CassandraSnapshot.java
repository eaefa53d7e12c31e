package dev.schemahold.connectors.cassandra.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.cassandra.catalog.CqlColumn;
import dev.schemahold.connectors.cassandra.catalog.CqlTable;
import dev.schemahold.connectors.cassandra.catalog.SystemSchema;
import dev.schemahold.connectors.cassandra.session.CassandraSession;
import dev.schemahold.connectors.cassandra.type.Scalar;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.RowKey;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table, as it is while it is read: Cassandra has no view of a moment. It can find rows only by their primary key, so any other
 * selection scans the table and is applied here.
 */
final class CassandraSnapshot implements Snapshot {
    private final CassandraSession session;
    private final CqlTable table;
    private final TableScan scan;
    private final Clock clock;
    private final Map<Integer, CursorEnds> ends = new HashMap<>();

    CassandraSnapshot(CassandraSession session, CqlTable table, Clock clock) {
        this.session = session;
        this.table = table;
        this.clock = clock;
        scan = new TableScan(session, table);
    }

    @Override
    public SourceTable shape() {
        return table.shape();
    }

    @Override
    public String position() {
        throw new Failure(CassandraSource.NO_LOG);
    }

    @Override
    public Epoch epoch() {
        return new Epoch("", table.id(), Map.of(), "");
    }

    /** A destination does not sort a timeuuid by its time, so it has no ranges by which to check a cursor's rows. */
    @Override
    public @Nullable String highest(int cursor) {
        CqlColumn column = table.column(cursor);
        return hasRanges(column)
                ? ends(column).highest().map(CursorEnds.Entry::value).orElse(null)
                : null;
    }

    private static boolean hasRanges(CqlColumn column) {
        return column.codec().isOrdered() && column.codec().type() != Scalar.TIMEUUID;
    }

    private CursorEnds ends(CqlColumn column) {
        return ends.computeIfAbsent(column.id(), absent -> CursorEnds.of(scan, column, clock.instant()));
    }

    @Override
    public void read(Selection selection, Consumer<Row> sink) {
        AtomicLong count = new AtomicLong();
        select(selection, row -> {
            sink.accept(row);
            return count.incrementAndGet() != selection.limit();
        });
        requireUnchanged(selection);
    }

    /** Nothing keeps a table from being altered, or made again, while it is read. */
    private void requireUnchanged(Selection selection) {
        List<CqlColumn> read = table.columns(selection.columns());
        if (new SystemSchema(session)
                .table(table.name())
                .filter(now -> now.id().equals(table.id()) && now.columns().containsAll(read))
                .isEmpty()) {
            throw new Failure(Reason.LOCK_TIMEOUT, table.name() + " was altered while it was read", Problem.RETRIED);
        }
    }

    private void select(Selection selection, Predicate<Row> sink) {
        List<CqlColumn> columns = table.columns(selection.columns());
        boolean byKey = selection.order().isEmpty() || isPrimaryKey(selection.order());
        if (selection.rows() instanceof Selection.Range range) {
            inRange(selection, range, sink);
        } else if (!byKey) {
            throw new IllegalArgumentException(
                    "Rows can be sorted only by the primary key, or by the column of a range");
        } else if (selection.rows() instanceof Selection.Since since) {
            BigDecimal safe = Bookmark.parse(since.bookmark()).safe();
            BigDecimal from = safe == null
                    ? null
                    : safe.subtract(BigDecimal.valueOf(since.lookback().toMillis(), 3));
            CqlColumn cursor = table.column(since.cursor());
            filtered(
                    selection,
                    List.of(cursor),
                    row -> position(cursor, row)
                            .map(at -> CursorEnds.isWithin(at, from, null))
                            .orElse(true),
                    sink);
        } else if (selection.rows() instanceof Selection.Keys keys) {
            withKeys(selection, keys, sink);
        } else if (selection.rows() instanceof Selection.All) {
            scan.all(columns, selection.after(), sink);
        }
    }

    private void withKeys(Selection selection, Selection.Keys keys, Predicate<Row> sink) {
        if (selection.order().isEmpty() && isPrimaryKey(keys.columns())) {
            scan.byKeys(
                    table.columns(selection.columns()),
                    keys.values().stream().distinct().toList(),
                    sink);
            return;
        }
        List<CqlColumn> key = table.columns(keys.columns());
        Set<List<String>> wanted = keys.values().stream()
                .map(values -> canonical(key, Row.of(values)))
                .collect(toSet());
        filtered(selection, key, row -> !hasNull(row) && wanted.contains(canonical(key, row)), sink);
    }

    private void inRange(Selection selection, Selection.Range range, Predicate<Row> sink) {
        CqlColumn column = table.column(range.column());
        BigDecimal from = bound(column, range.from());
        BigDecimal to = bound(column, range.to());
        boolean sorted = selection.order().equals(List.of(range.column()))
                && selection.columns().equals(selection.order())
                && selection.after().isEmpty();
        Predicate<Row> within = row -> position(column, row)
                .filter(at -> CursorEnds.isWithin(at, from, to))
                .isPresent();
        if (sorted) {
            Optional<List<CursorEnds.Entry>> known = from == null && selection.limit() > 0
                    ? ends(column).first(selection.limit(), to)
                    : ends(column).between(from, to);
            if (known.isPresent() || !isPrimaryKey(selection.order())) {
                known
                        .map(entries -> entries.stream()
                                .map(entry -> Row.of(entry.value()))
                                .toList())
                        .orElseGet(() -> lowest(column, within, selection.limit()))
                        .stream()
                        .takeWhile(sink)
                        .forEach(row -> {});
                return;
            }
        }
        filtered(selection, List.of(column), within, sink);
    }

    /** The lowest values among those that pass, of which the engine wants two. */
    private List<Row> lowest(CqlColumn column, Predicate<Row> passes, int count) {
        Comparator<Row> ascending =
                Comparator.comparing(row -> position(column, row).orElseThrow());
        PriorityQueue<Row> kept = new PriorityQueue<>(ascending.reversed());
        scan.all(List.of(column), List.of(), row -> {
            if (passes.test(row) && kept.add(row) && count > 0 && kept.size() > count) {
                kept.remove();
            }
            return true;
        });
        return kept.stream().sorted(ascending).toList();
    }

    private static @Nullable BigDecimal bound(CqlColumn column, @Nullable String value) {
        if (!hasRanges(column)) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    column.name() + " is " + column.codec().type().cql() + ", which has no ranges",
                    "Choose a number, a date or a time");
        }
        return value == null
                ? null
                : column.codec()
                        .position(value)
                        .orElseThrow(() -> new Failure(
                                Reason.INVALID_STREAM,
                                "an end of the range is not a "
                                        + column.codec().type().cql(),
                                "Write a number, or a time as 2024-05-01 12:00:00+00"));
    }

    private static Optional<BigDecimal> position(CqlColumn column, Row cell) {
        return Optional.ofNullable(cell.text(0)).flatMap(column.codec()::position);
    }

    /** Scans for the selected rows whose cells in the other columns pass the test. */
    private void filtered(Selection selection, List<CqlColumn> tested, Predicate<Row> test, Predicate<Row> sink) {
        List<CqlColumn> columns = table.columns(selection.columns());
        int[] cells =
                IntStream.range(columns.size(), columns.size() + tested.size()).toArray();
        scan.all(
                Stream.concat(columns.stream(), tested.stream()).toList(),
                selection.after(),
                row -> !test.test(row.select(cells)) || sink.test(row.first(columns.size())));
    }

    /** Rows with different primary keys need no memory. For any other columns it keeps a digest of each row. */
    @Override
    public boolean isUnique(Selection selection) {
        List<CqlColumn> columns = table.columns(selection.columns());
        boolean keyed = columns.containsAll(table.primaryKey());
        Set<UUID> seen = new HashSet<>();
        AtomicBoolean unique = new AtomicBoolean(true);
        select(selection, row -> {
            unique.set(!hasNull(row) && (keyed || seen.add(digest(canonical(columns, row)))));
            return unique.get();
        });
        return unique.get();
    }

    private static UUID digest(List<String> values) {
        return UUID.nameUUIDFromBytes(RowKey.spell(values).getBytes(UTF_8));
    }

    /** The digest is a sum, in a form that no destination's has. */
    @Override
    public Checksum checksum(Selection selection) {
        RowSum sum = new RowSum(selection.order().size());
        Optional<List<List<String>>> keys = keysAtAnEnd(selection);
        read(
                keys.map(found -> Selection.of(selection.columns(), new Selection.Keys(ids(table.primaryKey()), found)))
                        .orElse(selection),
                sum);
        return sum.checksum();
    }

    private Optional<List<List<String>>> keysAtAnEnd(Selection selection) {
        if (!(selection.rows() instanceof Selection.Range range)
                || !selection.order().isEmpty()
                || table.hasStatics()) {
            return Optional.empty();
        }
        CqlColumn column = table.column(range.column());
        BigDecimal from = bound(column, range.from());
        BigDecimal to = bound(column, range.to());
        return ends(column)
                .between(from, to)
                .map(entries -> entries.stream()
                        .map(entry -> IntStream.range(0, entry.key().size())
                                .mapToObj(entry.key()::required)
                                .toList())
                        .toList());
    }

    private boolean isPrimaryKey(List<Integer> columns) {
        return columns.equals(ids(table.primaryKey()));
    }

    private static List<Integer> ids(List<CqlColumn> columns) {
        return columns.stream().map(CqlColumn::id).toList();
    }

    private static boolean hasNull(Row row) {
        return IntStream.range(0, row.size()).anyMatch(row::isNull);
    }

    private static List<String> canonical(List<CqlColumn> columns, Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> Canonical.of(columns.get(i).codec().dataType().values(), row.required(i)))
                .toList();
    }

    @Override
    public void close() {}
}
