package dev.schemahold.connectors.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.mysql.OnEachFlavour;
import dev.schemahold.core.Problem;
import dev.schemahold.spi.source.Snapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinlogReadingTest extends OnEachFlavour {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, a int, b int)";

    @Test
    void rowsAndTruncationsComeInOrderAcrossFilesAndRestarts() {
        follow(TABLE);
        run(
                "INSERT INTO t VALUES (1, 2, NULL)",
                "FLUSH BINARY LOGS",
                "UPDATE t SET id = 2",
                "BEGIN",
                "DELETE FROM t",
                "ROLLBACK");
        assertThat(tail.sync()).containsExactly("insert 1|2|~", "update 1|2|~ to 2|2|~");
        tail.stop();
        run("DELETE FROM t", "TRUNCATE t", "FLUSH BINARY LOGS");

        assertThat(tail.log.retention(tail.position).lagBytes()).isPositive();
        assertThat(tail.sync()).containsExactly("delete 2|2|~", "truncate");
        assertThat(tail.sync()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '$', textBlock = """
            ALTER TABLE t RENAME COLUMN a TO x                                         | id, x was a, b
            /* why */ alter table `t` /*!50000 change A `x y` int */ # DROP b          | id, x y was a to read, b
            ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a                   | id, b was a to read, a was b to read
            ALTER TABLE t DROP b, ADD b int COMMENT 'a, DROP a'                        | id, a, b new and empty
            ALTER TABLE t ADD (c int DEFAULT 4, d decimal(4,2) DEFAULT NULL), ADD KEY (a) | id, a, b, c new, d new and empty
            ALTER TABLE t ADD c int NOT NULL FIRST                                     | c new, id, a, b
            ALTER TABLE t ADD c int; ALTER TABLE t RENAME COLUMN c TO d                | id, a, b, d new and empty
            ALTER TABLE t MODIFY a tinyint; ALTER TABLE t MODIFY a int                 | read columns again
            SET sql_mode = 'ANSI_QUOTES'; ALTER TABLE "t" RENAME COLUMN "a" TO "x"     | id, x was a, b
            SET sql_log_bin = 0; ALTER TABLE t RENAME COLUMN a TO x                    | id, x new, b
            RENAME TABLE t TO x, x TO u; ALTER TABLE u RENAME COLUMN a TO c            | now u; id, c was a, b
            ALTER TABLE t RENAME u; CREATE TABLE t (x int)                             | now u
            DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, a int, b int)            | gone t
            CREATE TABLE u LIKE t; RENAME TABLE t TO old, u TO t; DROP TABLE old       | reload t
            SET binlog_format = STATEMENT; INSERT INTO t VALUES (1, 2, 3)              | reload t
            INSERT INTO t VALUES (1, 2, 3); SET binlog_row_image = MINIMAL; DELETE FROM t | reload t
            """)
    void aStatementIsAHintThatTheNextDescriptionChecks(String statement, String outcome) {
        follow(TABLE);
        run(statement);
        assertThat(tail.sync()).filteredOn(line -> !line.startsWith("insert")).containsExactly(outcome.split("; "));
    }

    @Test
    void statementsAboutOtherThingsChangeNothing() {
        follow(TABLE);
        run(
                "FLUSH TABLES t",
                "CREATE TABLE other (d date DEFAULT (CURDATE()), t int REFERENCES t (id))",
                "ALTER TABLE other RENAME COLUMN d TO a",
                "CREATE TABLE copy AS SELECT 1 AS t",
                "CREATE VIEW v AS SELECT * FROM t",
                "CREATE INDEX i ON t (a)",
                "ALTER TABLE t COMMENT 'DROP a', ALTER a SET DEFAULT 1",
                "ANALYZE TABLE t",
                "OPTIMIZE TABLE t",
                "CREATE TEMPORARY TABLE t (x int)",
                "DROP TEMPORARY TABLE t",
                "INSERT INTO t VALUES (1, 2, 3)");

        assertThat(tail.sync()).containsExactly("insert 1|2|3");
    }

    @Test
    void eachRowHasTheShapeOfItsOwnTime() {
        follow("CREATE TABLE t (id int PRIMARY KEY, e enum('red', 'blue'))");
        run(
                "INSERT INTO t VALUES (1, 'blue')",
                "ALTER TABLE t CHANGE e colour enum('green', 'red', 'blue')",
                "INSERT INTO t VALUES (2, 'blue')",
                "ALTER TABLE t DROP colour");

        assertThat(tail.sync()).containsExactly("insert 1|blue", "id, colour was e to read", "insert 2|blue", "id");
    }

    @Test
    void aTableThatEntersLateSkipsItsPast() {
        follow(TABLE);
        run(
                "CREATE TABLE u (id int PRIMARY KEY, a int)",
                "INSERT INTO u VALUES (1, 1)",
                "ALTER TABLE u RENAME COLUMN a TO b, ADD a int");
        tail.follow("u");
        run("INSERT INTO u VALUES (2, 2, 2)");

        assertThat(tail.sync()).containsExactly("insert 2|2|2");
    }

    @Test
    void partitionsThatGoOrAreExchangedHaveTheTableReadAgain() {
        follow(
                "CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (5), PARTITION b VALUES LESS THAN (9))",
                "CREATE TABLE u (id int PRIMARY KEY)");
        tail.follow("u");

        run("ALTER TABLE t TRUNCATE PARTITION a, b");
        assertThat(tail.sync()).containsExactly("reload t");
        run("ALTER TABLE t EXCHANGE PARTITION a WITH TABLE u");
        assertThat(tail.sync()).containsExactly("reload t", "reload u");
    }

    @Test
    void onlyACascadeThatCanHaveFiredHasItsDescendantsReadAgain() {
        run(
                "CREATE TABLE g (id int PRIMARY KEY, n int)",
                "CREATE TABLE p (id int PRIMARY KEY, g int, FOREIGN KEY (g) REFERENCES g (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE strict (id int PRIMARY KEY, g int, FOREIGN KEY (g) REFERENCES g (id))");
        follow("CREATE TABLE t (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id) ON DELETE SET NULL)");
        tail.follow("strict");

        run("INSERT INTO g VALUES (1, 1)", "UPDATE g SET n = 2");
        assertThat(tail.sync()).isEmpty();
        run("UPDATE g SET id = 2");
        assertThat(tail.sync()).containsExactly("reload t");
        run("DELETE FROM g");
        assertThat(tail.sync()).containsExactly("reload t");
    }

    @Test
    void aPreparedTransactionCountsOnlyOnceItCommits() {
        follow(TABLE);
        String xid = "'" + tail.end.schema() + "'";
        String prepare = "XA START " + xid + "; INSERT INTO t VALUES (1, 2, 3); XA END " + xid + "; XA PREPARE " + xid;
        run(prepare, "XA ROLLBACK " + xid);
        assertThat(tail.sync()).isEmpty();

        run(prepare);
        assertThat(tail.sync()).isEmpty();
        tail.stop();
        await().ignoreExceptions().untilAsserted(() -> run("XA COMMIT " + xid));

        assertThat(tail.sync()).containsExactly("reload t");
    }

    @Test
    void aSnapshotsMarkTellsWhichTransactionsItSaw() {
        follow("CREATE TABLE t (n int)");
        Runnable late = tail.end.begin("INSERT INTO t VALUES (2)");
        run("INSERT INTO t VALUES (1)");
        String mark;
        try (Snapshot snapshot = tail.source.snapshot(tail.shape("t"), true)) {
            mark = snapshot.position();
        }
        late.run();

        assertThat(tail.sync()).containsExactly("insert 1", "insert 2");
        assertThat(tail.stamps).map(tail.log.visibleIn(mark)::test).containsExactly(true, false, false);
    }

    @Test
    void aTableWithNoSnapshotsIsRefusedWithItsRemedy() {
        run("CREATE TABLE t (id int) ENGINE = MyISAM");
        assertThat(tail.refusals("t").values())
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("ENGINE = InnoDB");
    }

    private void follow(String... setUp) {
        run(setUp);
        tail.follow("t");
    }
}
