package dev.schemahold.connectors.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.Follower;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LogReadingTest extends OnEachVersion {
    private Follower follower;

    @AfterEach
    void stopReading() {
        follower.close();
    }

    @Test
    void rowsAndTruncationsComeInOrder() {
        follow("CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 12)");
        bench.run(
                "INSERT INTO t VALUES (1, NULL)",
                "UPDATE t SET n = 5",
                "UPDATE t SET id = 2",
                "DELETE FROM t",
                "BEGIN; INSERT INTO t VALUES (9); ROLLBACK",
                "SELECT pg_logical_emit_message(false, 'other', '\\xff00'::bytea)",
                "BEGIN; INSERT INTO t VALUES (2); TRUNCATE t; INSERT INTO t VALUES (3); COMMIT");

        assertThat(follower.sync())
                .containsExactly(
                        "insert 1|~",
                        "update 1|5",
                        "update 1|? to 2|5",
                        "delete 2|?",
                        "insert 2|12",
                        "truncate t",
                        "insert 3|12");
        assertThat(follower.sync()).isEmpty();
    }

    @Test
    void anUnchangedLongValueIsUnsentUnlessTheOldRowHasIt() {
        String body = "q".repeat(2500);
        follow(
                "CREATE TABLE t (id text PRIMARY KEY, n int, body text)",
                "ALTER TABLE t ALTER body SET STORAGE EXTERNAL, ALTER id SET STORAGE EXTERNAL",
                "INSERT INTO t VALUES (repeat('q', 2500), 0, repeat('q', 2500))");
        bench.run(
                "UPDATE t SET n = 1", "ALTER TABLE t REPLICA IDENTITY FULL", "UPDATE t SET n = NULL", "DELETE FROM t");

        assertThat(follower.sync())
                .map(line -> line.replace(body, "Q"))
                .containsExactly("update Q|?|? to Q|1|?", "update Q|1|Q to Q|~|Q", "delete Q|~|Q");
    }

    @Test
    void aGeneratedColumnIsSentOrSaidNotToBe() {
        follow("CREATE TABLE t (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (n * 2) STORED, n int)");
        boolean logged = bench.table("t").columns().get(1).logged();
        bench.run(
                "INSERT INTO t (id, n) VALUES (1, 4)",
                "ALTER TABLE t ALTER twice DROP EXPRESSION",
                "UPDATE t SET n = 5");

        assertThat(logged).isEqualTo(version >= 18);
        assertThat(follower.sync())
                .startsWith(logged ? "insert 1|8|4" : "insert 1|?|4")
                .endsWith("update 1|8|5");
    }

    @Test
    void aReaderSeveralChangesBehindFollowsColumnsByPosition() {
        follow("CREATE TABLE t (id int PRIMARY KEY, a text, b varchar(3))");
        bench.run(
                "INSERT INTO t VALUES (1, 'a', 'b')",
                "ALTER TABLE t RENAME a TO x; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME x TO b",
                "INSERT INTO t VALUES (2, 'a', 'b')",
                "ALTER TABLE t ADD c int, ALTER a TYPE text",
                "INSERT INTO t VALUES (3, 'a', 'b', 0)",
                "ALTER TABLE t ADD d int DEFAULT 4",
                "ALTER TABLE t RENAME TO u");

        assertThat(follower.sync())
                .containsExactly(
                        "insert 1|a|b",
                        "t(1 id integer, 2 b text, 3 a character varying(3)) key [1]",
                        "insert 2|a|b",
                        "t(1 id integer, 2 b text, 3 a text, 4 c integer) key [1]",
                        "empty [4]",
                        "insert 3|a|b|0",
                        "u(1 id integer, 2 b text, 3 a text, 4 c integer, 5 d integer) key [1]");
    }

    @Test
    void aColumnThatIsDroppedAndAddedAgainIsAnotherAndIsReadAgain() {
        follow("CREATE TABLE t (id int PRIMARY KEY, n int)");
        bench.run("INSERT INTO t VALUES (1, 1)");
        assertThat(follower.sync()).containsExactly("insert 1|1");
        bench.run("ALTER TABLE t DROP n, ADD n int", "INSERT INTO t VALUES (2, 2)");

        assertThat(follower.sync())
                .containsSubsequence("t(1 id integer, 3 n integer) key [1]", "read again [3]", "insert 2|2");
    }

    @Test
    void doubtAboutALaterColumnSurvivesARestart() {
        follow("CREATE TABLE t (id int PRIMARY KEY, n int)");
        bench.run("INSERT INTO t VALUES (1, 1)", "ALTER TABLE t DROP n, ADD n int");
        assertThat(follower.until(ChangeEvent.RowChanged.class::isInstance)).containsExactly("insert 1|1");
        follower.close();

        assertThat(follower.sync()).containsExactly("t(1 id integer, 3 n integer) key [1]", "read again [3]");
    }

    @Test
    void checksThatRaceWithChangesNeverTakeAShapeBack() {
        follow("CREATE TABLE t (id int PRIMARY KEY)");
        int changes = 60;
        CompletableFuture<Void> migrating = CompletableFuture.runAsync(() -> bench.run(IntStream.rangeClosed(1, changes)
                .mapToObj(i -> "ALTER TABLE t ADD c" + i + " int; INSERT INTO t (id, c" + i + ") VALUES (" + i
                        + ", 7); SELECT pg_sleep(0.01)")
                .toArray(String[]::new)));
        List<String> said = new ArrayList<>();
        while (!migrating.isDone()) {
            said.addAll(follower.sync());
        }
        migrating.join();
        said.addAll(follower.sync());

        assertThat(said)
                .filteredOn(line -> line.startsWith("t("))
                .hasSize(changes)
                .isSortedAccordingTo(Comparator.comparing(String::length));
        assertThat(said)
                .filteredOn(line -> line.startsWith("insert"))
                .hasSize(changes)
                .allMatch(line -> line.endsWith("|7"));
    }

    @Test
    void aRewriteIsReportedAfterTheRowsThatCameBeforeIt() {
        follow("CREATE TABLE t (id int PRIMARY KEY, amount int)");
        bench.run("INSERT INTO t VALUES (1, 5)", "ALTER TABLE t ALTER amount TYPE int USING amount * 100");
        assertThat(follower.until(ChangeEvent.Shape.class::isInstance)).containsExactly("insert 1|5", "read again [2]");

        bench.run("ALTER TABLE t ADD r float8 DEFAULT random()", "INSERT INTO t VALUES (2, 6, 0)");
        assertThat(follower.sync())
                .containsExactly(
                        "t(1 id integer, 2 amount integer, 3 r double precision) key [1]",
                        "insert 2|6|0",
                        "read again [3]");
    }

    @Test
    void aChangedKeyComesBeforeItsRows() {
        follow("CREATE TABLE t (id int PRIMARY KEY, org int NOT NULL)");
        bench.run(
                "INSERT INTO t VALUES (1, 100)",
                "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (org, id)",
                "INSERT INTO t VALUES (1, 200)");

        assertThat(follower.sync())
                .containsExactly("insert 1|100", "t(1 id integer, 2 org integer) key [2, 1]", "insert 1|200");
    }

    @Test
    void withWholeRowsAChangedKeyMayBeEarly() {
        follow("CREATE TABLE t (id int PRIMARY KEY, org int NOT NULL)", "ALTER TABLE t REPLICA IDENTITY FULL");
        bench.run("INSERT INTO t VALUES (1, 100)", "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (org)");

        assertThat(follower.sync()).containsExactly("t(1 id integer, 2 org integer) key [2] early", "insert 1|100");
    }

    @Test
    void aDroppedTableKeepsItsLastRowsAndItsNamesakeIsNotFollowed() {
        follow("CREATE TYPE e AS ENUM ('a')", "CREATE DOMAIN d AS int", "CREATE TABLE t (id d PRIMARY KEY, e e)");
        bench.run(
                "INSERT INTO t VALUES (1, 'a')",
                "ALTER TABLE t ADD n int",
                "INSERT INTO t VALUES (2, 'a', 3)",
                "DROP TABLE t; DROP TYPE e, d",
                "CREATE TABLE t (id int PRIMARY KEY)",
                "INSERT INTO t VALUES (3)");

        assertThat(follower.sync())
                .containsExactly(
                        "insert 1|a", "t(1 id integer, 2 e public.e, 3 n integer) key [1]", "insert 2|a|3", "gone t");
        assertThat(follower.sync()).isEmpty();
    }

    @Test
    void partitionsAreFollowedThroughTheirRoot() {
        follow(
                "CREATE TABLE t (id int PRIMARY KEY, s text) PARTITION BY RANGE (id)",
                "CREATE TABLE a PARTITION OF t FOR VALUES FROM (0) TO (10)");
        bench.run(
                "CREATE TABLE b (s text, id int PRIMARY KEY)",
                "INSERT INTO b VALUES ('x', 11)",
                "INSERT INTO t VALUES (1, 'w')",
                "ALTER TABLE t ATTACH PARTITION b FOR VALUES FROM (10) TO (20)",
                "INSERT INTO b VALUES ('y', 12)",
                "UPDATE t SET id = 13 WHERE id = 1",
                "ALTER TABLE t DETACH PARTITION a");

        assertThat(follower.sync())
                .startsWith("insert 1|w")
                .contains("delete 1|?")
                .endsWith("part b", "rows removed");

        bench.run("INSERT INTO a VALUES (2, 'detached')", "INSERT INTO b VALUES ('z', 14)");
        assertThat(follower.sync()).containsExactly("insert 14|z");
    }

    @Test
    void aSnapshotsMarkTellsWhichTransactionsItSaw() {
        follow("CREATE TABLE t (id int PRIMARY KEY)");
        Bench.Open late = bench.begin("SELECT pg_current_xact_id()");
        bench.run("INSERT INTO t VALUES (1)");
        String mark;
        try (Snapshot snapshot = bench.store.source().snapshot(bench.table("t"), true)) {
            mark = snapshot.position();
        }
        late.run("SAVEPOINT s; INSERT INTO t VALUES (2); COMMIT");

        assertThat(follower.sync()).containsExactly("insert 1", "insert 2");
        assertThat(follower.stamps).map(follower.log.visibleIn(mark)::test).containsExactly(true, false, false);
    }

    @Test
    void aWriterThatWasOpenWhenItsTableWasPublishedHidesNoLaterChange() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY)");
        follower = new Follower(bench);
        follower.shapes.put(bench.table("t").id(), bench.table("t"));
        Bench.Open writer = bench.begin("INSERT INTO t VALUES (1)");
        follower.follow();
        writer.run("INSERT INTO t VALUES (2); COMMIT");
        follower.follow();
        bench.run("INSERT INTO t VALUES (3)");

        assertThat(follower.sync()).endsWith("insert 3");
    }

    @Test
    void aTransactionThatIsNotReadToItsEndComesAgainWhole() {
        follow("CREATE TABLE t (id int PRIMARY KEY)");
        bench.run("INSERT INTO t VALUES (0)");
        follower.sync();
        bench.run("INSERT INTO t VALUES (1), (2), (3)");
        await().until(() -> follower.open().next() instanceof ChangeEvent.RowChanged);
        follower.close();

        assertThat(follower.sync()).containsExactly("insert 1", "insert 2", "insert 3");
    }

    @Test
    void aLargeTransactionWaitsAtTheServerUntilItIsAskedFor() {
        follow("CREATE TABLE t (id int PRIMARY KEY, s text)");
        bench.run("INSERT INTO t SELECT g, repeat('x', 100000) FROM generate_series(1, 1000) g");
        await().until(() -> follower.open().next() instanceof ChangeEvent.RowChanged);

        await().until(() -> !bench.query(
                        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event ILIKE 'WalSenderWriteData'")
                .isEmpty());

        int rows = 1;
        for (ChangeEvent event = null;
                !(event instanceof ChangeEvent.Commit);
                event = follower.open().next()) {
            rows += event instanceof ChangeEvent.RowChanged ? 1 : 0;
        }
        assertThat(rows).isEqualTo(1000);
    }

    private void follow(String... setUp) {
        bench.run(setUp);
        follower = new Follower(bench, "t");
    }
}
