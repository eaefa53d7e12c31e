package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Rig;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class FailoverTest {
    private final Ends ends = new Ends();
    private MySqlServer primary;
    private MySqlServer replica;
    private MySqlEnd source;

    @AfterEach
    void close() {
        ends.close();
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void aReplicaThatHasAllThatWasDeliveredTakesOverAndAnyOtherIsHeld(MySqlServer.Flavour flavour) {
        boolean mariaDb = flavour == MySqlServer.Flavour.MARIADB;
        startServers(flavour);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int); CREATE TABLE bag (n int);"
                + " INSERT INTO t VALUES (1, 1); INSERT INTO bag VALUES (1)");
        Rig log = rig("cdc");
        log.spec().stream("t", "").stream("bag", "");
        Rig cursor = rig("incremental");
        Rig overtaken = rig("cdc");
        sync(log, cursor, overtaken);
        // Reading the source again would undo this.
        log.destination().execute("UPDATE t SET n = -1");

        catchUp();
        replica.administer("STOP REPLICA; FLUSH BINARY LOGS");
        source.execute((mariaDb ? "SET gtid_domain_id = 7" : "SET gtid_next = 'AUTOMATIC:tagged'")
                + "; INSERT INTO t VALUES (2, 2); INSERT INTO bag VALUES (2)");
        sync(log, cursor);
        moveToReplica(log, cursor);
        assertHeld(log, Change.Kind.SERVER_CHANGED);
        assertHeld(cursor, Change.Kind.SERVER_CHANGED);

        source.execute("INSERT INTO bag VALUES (3); ALTER TABLE t RENAME COLUMN n TO m; INSERT INTO t VALUES (3, 3)");
        replica.administer("START REPLICA");
        catchUp();
        replica.administer("INSERT INTO " + source.schema() + ".t VALUES (4, 4)");
        assertThat(log.engine().plan(log.settings()).pipelineHolds()).isEmpty();
        sync(log, cursor);
        assertThat(log.destination()
                        .query("SELECT id || '=' || m FROM t ORDER BY id")
                        .toString())
                .isEqualTo("[[1=-1], [2=2], [3=3], [4=4]]");
        assertSame(log, "bag");
        assertThat(cursor.destination().query("SELECT id FROM t")).hasSize(4);

        // The replica's own write now lies before one that this flow has had.
        source.execute("INSERT INTO t VALUES (5, 5)");
        sync(overtaken);
        catchUp();
        moveToReplica(overtaken);
        assertHeld(overtaken, Change.Kind.LOG_LOST);
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void aReplicaThatWasSeededFromADumpTakesOverUnlessTheDumpHadWhatWasNotDelivered(MySqlServer.Flavour flavour) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        boolean mariaDb = flavour == MySqlServer.Flavour.MARIADB;
        primary = ends.keep(MySqlServer.start(flavour, List.of()));
        replica = ends.keep(MySqlServer.start(flavour, List.of("--log-slave-updates")));
        source = ends.keep(MySqlEnd.source(primary));
        String table = "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)";
        source.execute(table);
        Rig behind = rig("cdc");
        sync(behind);
        source.execute("INSERT INTO t VALUES (2)");
        Rig early = rig("cdc");
        Rig late = rig("cdc");
        sync(early, late);

        String gtids = primary.administer(mariaDb ? "SELECT @@gtid_binlog_pos" : "SELECT @@GLOBAL.gtid_executed")
                .get(0)
                .get(0);
        replica.administer(("SET sql_log_bin = 0; CREATE DATABASE NAME; USE NAME; " + table
                        + ", (2); CREATE USER NAME IDENTIFIED BY '"
                        + source.password()
                        + "'; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO NAME; SET GLOBAL "
                        + (mariaDb ? "gtid_slave_pos" : "gtid_purged") + " = '" + gtids + "'")
                .replace("NAME", source.schema()));
        moveToReplica(behind, early, late);
        sync(early);
        replica.replicate(primary);
        source.execute("INSERT INTO t VALUES (3)");
        catchUp();
        sync(early, late);
        assertSame(early, "t");
        assertSame(late, "t");
        assertThat(late.observe(Flow::progress).captureLost()).isNull();
        if (!mariaDb) {
            // MariaDB's log does not say what its server was seeded with.
            assertThat(behind.observe(Flow::progress).captureLost()).contains("has purged");
        }
        assertHeld(behind, Change.Kind.LOG_LOST);
    }

    @Test
    void anotherMariaDbWithTheSameServerIdIsHeldAndTheSameOneAtAnotherAddressIsNot() {
        assumeTrue(MySqlServer.Flavour.MARIADB.available(), "mariadbd is not on PATH");
        primary = ends.keep(MySqlServer.start(MySqlServer.Flavour.MARIADB, List.of("--server-id=1")));
        replica = ends.keep(MySqlServer.start(MySqlServer.Flavour.MARIADB, List.of("--server-id=1")));
        source = ends.keep(MySqlEnd.source(primary));
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        Rig rig = rig("full");
        sync(rig);
        String url = source.endpoint().url().replace(primary.host(), "localhost");
        rig.reach(() -> new Endpoint("mysql", url, null, null), rig.destination()::endpoint);
        sync(rig);

        replica.administer(
                ("CREATE DATABASE NAME; CREATE TABLE NAME.t (id int PRIMARY KEY); CREATE USER NAME IDENTIFIED BY '"
                                + source.password()
                                + "'; GRANT SELECT ON NAME.* TO NAME; INSERT INTO NAME.t VALUES (2); INSERT INTO NAME.t VALUES (3)")
                        .replace("NAME", source.schema()));
        moveToReplica(rig);
        assertHeld(rig, Change.Kind.SERVER_CHANGED);
        assertThat(rig.destination().query("SELECT id FROM t")).containsExactly(List.of("1"));
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void aFileThatHasLostWholeTransactionsIsHeldAndOneThatEndedInACrashIsNot(MySqlServer.Flavour flavour)
            throws IOException {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        primary = ends.keep(MySqlServer.start(flavour, List.of()));
        source = ends.keep(MySqlEnd.source(primary));
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Rig rig = rig("cdc");
        sync(rig);
        rig.close();
        // The sandbox's servers do not flush at a commit.
        source.execute("INSERT INTO t VALUES (1); FLUSH ENGINE LOGS");
        primary.crash();
        primary.start();
        source.execute("INSERT INTO t VALUES (2)");
        sync(rig);
        assertSame(rig, "t");

        List<List<String>> files = primary.administer("SHOW BINARY LOGS");
        List<String> last = files.get(files.size() - 1);
        source.execute("INSERT INTO t VALUES (3); FLUSH BINARY LOGS; INSERT INTO t VALUES (4)");
        try (FileChannel log = FileChannel.open(primary.file(last.get(0)), StandardOpenOption.WRITE)) {
            log.truncate(Long.parseLong(last.get(1)));
        }
        assertHeld(rig, Change.Kind.LOG_LOST);
        Ends.release(rig, Action.RESYNC);
        sync(rig);
        assertSame(rig, "t");
    }

    private void startServers(MySqlServer.Flavour flavour) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        primary = ends.keep(MySqlServer.start(flavour, List.of()));
        replica = ends.keep(MySqlServer.start(flavour, List.of("--log-slave-updates")));
        replica.replicate(primary);
        source = ends.keep(MySqlEnd.source(primary));
    }

    private Rig rig(String mode) {
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        rig.spec().set("mode=" + mode);
        return rig;
    }

    private static void sync(Rig... rigs) {
        for (Rig rig : rigs) {
            Ends.assertFlows(rig);
            rig.stop();
        }
    }

    private static void assertHeld(Rig rig, Change.Kind kind) {
        Ends.assertHeld(rig, kind);
        rig.stop();
    }

    private void catchUp() {
        boolean mariaDb = primary.flavour() == MySqlServer.Flavour.MARIADB;
        String gtids = primary.administer(mariaDb ? "SELECT @@gtid_binlog_pos" : "SELECT @@GLOBAL.gtid_executed")
                .get(0)
                .get(0);
        assertThat(replica.administer("SELECT " + (mariaDb ? "MASTER_GTID_WAIT" : "WAIT_FOR_EXECUTED_GTID_SET") + "('"
                        + gtids + "', 60)"))
                .containsExactly(List.of("0"));
    }

    private void moveToReplica(Rig... rigs) {
        String url = source.endpoint().url().replace(":" + primary.port() + "/", ":" + replica.port() + "/");
        for (Rig rig : rigs) {
            rig.reach(() -> new Endpoint("mysql", url, null, null), rig.destination()::endpoint);
        }
    }
}
