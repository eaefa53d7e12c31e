package dev.schemahold.connectors.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.cassandra.session.CassandraAddress;
import dev.schemahold.connectors.cassandra.session.CassandraSession;
import dev.schemahold.connectors.cassandra.source.CassandraSource;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import dev.schemahold.testkit.suite.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CassandraReadTest {
    private final CassandraEnd end = new CassandraEnd();
    private final ManualClock clock = new ManualClock();
    private final CassandraSession session = new CassandraSession(CassandraAddress.of(end.endpoint()));
    private final Source source = new CassandraSource(session, clock);

    @AfterEach
    void close() {
        session.close();
    }

    private SourceTable table() {
        return source.catalog(List.of(TablePattern.parse(end.schema() + ".t")), Set.of())
                .get(0);
    }

    private List<List<String>> read(SourceTable table, Selection selection) {
        List<List<String>> rows = new ArrayList<>();
        try (Snapshot snapshot = requireNonNull(source.snapshot(table, false))) {
            snapshot.read(
                    selection,
                    row -> rows.add(IntStream.range(0, row.size())
                            .mapToObj(row::required)
                            .toList()));
        }
        return rows;
    }

    @Test
    void goesOnAfterAnyRowOfAnyPartition() {
        end.execute(
                "CREATE TABLE ks.t (a text, b int, c int, d text, PRIMARY KEY ((a, b), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC)");
        Random random = new Random(1);
        for (int i = 0; i < 150; i++) {
            end.execute("INSERT INTO ks.t (a, b, c, d) VALUES ('%d', %d, %d, '%d')"
                    .formatted(random.nextInt(4), random.nextInt(4), random.nextInt(4), random.nextInt(4)));
        }
        SourceTable table = table();
        List<List<String>> all = read(table, Selection.of(table.key(), new Selection.All()));
        assertThat(all).isEqualTo(end.query("SELECT a, b, c, d FROM ks.t"));
        for (int i = 0; i < all.size(); i += 3) {
            List<String> last = all.get(i);
            end.execute("DELETE FROM ks.t WHERE a = '%s' AND b = %s AND c = %s AND d = '%s'".formatted(last.toArray()));
            assertThat(read(table, new Selection(table.key(), new Selection.All(), table.key(), last, 12)))
                    .isEqualTo(all.subList(i + 1, Math.min(all.size(), i + 13)));
        }
    }

    @Test
    void aWriteThatArrivesAfterAHigherOneIsReadUntilTheCursorHasSettled() {
        end.execute("CREATE TABLE ks.t (id int PRIMARY KEY); INSERT INTO ks.t (id) VALUES (10)");
        SourceTable table = table();
        int cursor = table.key().get(0);
        Function<String, List<List<String>>> since = bookmark ->
                read(table, Selection.of(table.key(), new Selection.Since(cursor, bookmark, Duration.ZERO)));
        String first = source.bookmark(table, cursor, null);
        end.execute("INSERT INTO ks.t (id) VALUES (9)");
        String soon = source.bookmark(table, cursor, first);
        assertThat(since.apply(soon)).containsExactlyInAnyOrder(List.of("9"), List.of("10"));

        clock.advance(Duration.ofMinutes(5));
        String settled = source.bookmark(table, cursor, soon);
        assertThat(since.apply(settled)).containsExactly(List.of("10"));
        clock.advance(Duration.ofMinutes(5));
        assertThat(source.bookmark(table, cursor, settled)).isEqualTo(settled);
    }

    @Test
    void aRangeIsTheSameAtTheEndsOfALargeTableAsInItsMiddle() {
        end.execute("CREATE TABLE ks.t (p int, id int, n int, PRIMARY KEY (p, id))");
        for (int p = 0; p < 25; p++) {
            int first = 100 * p;
            end.execute(IntStream.range(first, first + 100)
                    .mapToObj(id -> "INSERT INTO ks.t (p, id, n) VALUES (%d, %d, %d)".formatted(first, id, id / 2))
                    .collect(joining(" ", "BEGIN UNLOGGED BATCH ", " APPLY BATCH")));
        }
        SourceTable table = table();
        List<Integer> n = List.of(table.column("n").orElseThrow().id());
        try (Snapshot snapshot = requireNonNull(source.snapshot(table, false))) {
            assertThat(snapshot.highest(n.get(0))).isEqualTo("1249");
            for (String value : List.of("0", "499", "500", "600", "749", "750", "1249")) {
                assertThat(snapshot.checksum(Selection.of(n, new Selection.Range(n.get(0), value, value)))
                                .rows())
                        .isEqualTo(2);
                assertThat(read(table, new Selection(n, new Selection.Range(n.get(0), value, null), n, List.of(), 2)))
                        .containsExactly(List.of(value), List.of(value));
            }
        }
    }
}
