package dev.schemahold.connectors.mysql.log;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.connectors.mysql.Tail;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.testkit.sandbox.MySqlServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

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

        assertFails(Reason.LOG_LOST, tail::sync, "no longer has");
    }

    @Test
    void anotherFileOfTheSameNameIsLost() {
        Resume real = Resume.parse(tail.position);
        tail.position = new Resume(real.server(), real.place(), real.born() - 1, real.gtids(), Map.of()).text();

        assertFails(Reason.LOG_LOST, tail::sync, "was reset");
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
