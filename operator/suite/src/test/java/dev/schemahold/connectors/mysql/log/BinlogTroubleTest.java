package dev.schemahold.connectors.mysql.log;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.connectors.mysql.Tail;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.testkit.sandbox.MySqlServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a server of its own, with no GTIDs or checksums, names in lower case, and a compressed log. */
@ParameterizedClass(name = "{0}")
@EnumSource(MySqlServer.Flavour.class)
class BinlogTroubleTest {
    private static MySqlServer server;

    private final boolean mariaDb;

    @AutoClose
    private final Tail tail;

    BinlogTroubleTest(MySqlServer.Flavour flavour) {
        mariaDb = flavour == MySqlServer.Flavour.MARIADB;
        tail = new Tail(server);
        tail.end.execute("CREATE TABLE t (id int PRIMARY KEY, s longtext)");
        tail.follow("t");
    }

    @BeforeParameterizedClassInvocation
    static void start(MySqlServer.Flavour flavour) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        server = MySqlServer.start(
                flavour,
                flavour == MySqlServer.Flavour.MYSQL
                        ? List.of(
                                "--gtid-mode=OFF",
                                "--binlog-checksum=NONE",
                                "--binlog-transaction-compression=ON",
                                "--max-allowed-packet=64M")
                        : List.of(
                                "--lower-case-table-names=1",
                                "--binlog-checksum=NONE",
                                "--log-bin-compress=ON",
                                "--log-bin-compress-min-len=10",
                                "--max-allowed-packet=64M"));
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        if (server != null) {
            server.close();
        }
        server = null;
    }

    @Test
    void compressedEventsAreReadAndReadingGoesOnAfterAnOutage() {
        tail.end.execute("BEGIN; INSERT INTO t VALUES (1, REPEAT('x', 500)); UPDATE t SET s = 'y'; COMMIT; ALTER TABLE "
                + (mariaDb ? "T" : "t") + " RENAME COLUMN s TO r");
        assertThat(tail.sync())
                .map(line -> line.replaceAll("x+", "x"))
                .containsExactly("insert 1|x", "update 1|x to 1|y", "id, r was s");
        tail.end.execute("DELETE FROM t");

        server.stop();
        assertFails(Reason.UNREACHABLE, tail::sync);
        tail.stop();
        server.start();
        tail.end.execute("INSERT INTO t VALUES (2, NULL)");

        await().ignoreExceptions().until(() -> tail.source.identity() != null);
        assertThat(tail.sync()).containsExactly("delete 1|y", "insert 2|~");
    }

    @Test
    void aRowLargerThanAPacketComesWhole() {
        tail.end.execute("SET SESSION "
                + (mariaDb ? "sql_log_bin = 1; SET GLOBAL log_bin_compress" : "binlog_transaction_compression")
                + " = OFF; INSERT INTO t VALUES (1, REPEAT('x', 17000000))"
                + (mariaDb ? "; SET GLOBAL log_bin_compress = ON" : ""));
        assertThat(tail.sync()).hasSize(1);
        assertThat(tail.inserted.get(0).length(1)).isEqualTo(17_000_000);
    }

    @Test
    void aPurgedLogIsLost() {
        server.administer("FLUSH BINARY LOGS");
        String last = server.administer(mariaDb ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS")
                .get(0)
                .get(0);
        await().until(() -> {
            server.administer("PURGE BINARY LOGS TO '" + last + "'");
            return server.administer("SHOW BINARY LOGS").size() == 1;
        });

        assertFails(
                Reason.LOG_LOST, tail::sync, "no longer has", "binlog_expire_logs_seconds", "binlog retention hours");
    }

    @Test
    void anotherFileOfTheSameNameIsLost() {
        Resume real = Resume.parse(tail.position);
        tail.position = new Resume(real.server(), real.place(), real.born() - 1, real.gtids(), Map.of()).text();

        assertFails(Reason.LOG_LOST, tail::sync, "was reset");
    }

    /** As when a machine is put back to a snapshot of itself, the file is the same one and so are the places in it. */
    @Test
    void aLogThatWasWoundBackAndHasGrownPastThePositionIsLost() {
        awaitNoReader();
        List<Resume> positions = new ArrayList<>();
        for (int timestamp : List.of(1_700_000_000, 1_700_000_100)) {
            server.administer(mariaDb ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
            tail.position = tail.log.create();
            tail.follow("t");
            tail.end.execute("SET timestamp = " + timestamp + "; INSERT INTO t VALUES (" + timestamp + ", 'a')");
            tail.sync();
            tail.stop();
            positions.add(Resume.parse(tail.position));
            awaitNoReader();
        }
        tail.end.execute("INSERT INTO t VALUES (2, 'more')");
        tail.position = positions
                .get(0)
                .text()
                .replace(":" + positions.get(0).born(), ":" + positions.get(1).born());

        assertFails(Reason.LOG_LOST, tail::sync);
    }

    private static void awaitNoReader() {
        await().until(() -> server.administer(
                        "SELECT 1 FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
                .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatIsCutInATransactionIsLost(boolean withinAnEvent) throws IOException {
        tail.end.execute("SET SESSION " + (mariaDb ? "sql_log_bin = 1" : "binlog_transaction_compression = OFF")
                + "; INSERT INTO t VALUES (1, 'a')");
        String file = Resume.parse(tail.position).place().file();
        List<List<String>> events = server.administer("SHOW BINLOG EVENTS IN '" + file + "'");
        long commit = Long.parseLong(events.get(events.size() - 1).get(1));
        server.administer("FLUSH BINARY LOGS");
        try (FileChannel log = FileChannel.open(server.file(file), StandardOpenOption.WRITE)) {
            log.truncate(withinAnEvent ? commit - 3 : commit);
        }
        tail.end.execute("INSERT INTO t VALUES (2, 'b')");

        assertFails(Reason.LOG_LOST, tail::sync, "in the middle of");
    }

    @Test
    void eachWrongSettingAndMissingGrantComesWithItsRemedy() {
        server.administer(
                "SET GLOBAL binlog_format = MIXED, GLOBAL binlog_row_image = MINIMAL, GLOBAL binlog_row_metadata = MINIMAL;"
                        + " REVOKE REPLICATION SLAVE, REPLICATION CLIENT ON *.* FROM " + tail.end.schema());
        List<Problem> problems = tail.source.describe().logProblems();

        assertFails(
                Reason.SERVER_NOT_PREPARED,
                tail.log::create,
                "binlog_format is MIXED",
                "Amazon RDS",
                "binlog_row_image",
                "binlog_row_metadata",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT");
        assertThat(tail.refusals("t")).hasSize(1);
        problems.forEach(problem ->
                server.administer(problem.message().substring(problem.message().indexOf("un: ") + "un: ".length())));

        assertThat(tail.source.describe().logProblems()).isEmpty();
    }

    @Test
    void rowsLoggedWithoutTheirNamesHaveTheTableReadAgain() {
        server.administer("SET GLOBAL binlog_row_metadata = MINIMAL");
        tail.end.execute("INSERT INTO t VALUES (1, 'a')");
        server.administer("SET GLOBAL binlog_row_metadata = FULL");

        assertThat(tail.sync()).containsExactly("reload t");
    }
}
