package dev.schemahold.connectors.postgres.log;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.Follower;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.testkit.sandbox.PostgresServer;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test has a server of its own to stop, promote or starve. */
class ServerTroubleTest {
    @Test
    void anUnpreparedServerSaysWhatToSet() {
        Map<String, String> settings =
                Map.of("wal_level", "replica", "max_replication_slots", "0", "max_wal_senders", "0");
        try (PostgresServer server = PostgresServer.start(PostgresServer.NEWEST, settings);
                DatabaseClient store = Bench.open(server.createDatabase().url())) {
            assertFails(
                    Reason.SERVER_NOT_PREPARED,
                    store.source().log("flow")::create,
                    "ALTER SYSTEM SET wal_level = logical",
                    "ALTER SYSTEM SET max_replication_slots = 10",
                    "ALTER SYSTEM SET max_wal_senders = 10");
            assertThat(store.describe().logProblems()).hasSize(3);
            store.source().log("flow").drop();
        }
    }

    @Test
    void aSlotThatWasIdleForTooLongIsSaidToHaveBeen() throws SQLException {
        try (PostgresServer server =
                        PostgresServer.start(PostgresServer.NEWEST, Map.of("idle_replication_slot_timeout", "1s"));
                Bench bench = new Bench(server.createDatabase())) {
            Follower follower = new Follower(bench);
            await().until(() -> {
                server.maintenance().execute("SELECT pg_logical_emit_message(true, 'filler', '')", "CHECKPOINT");
                return bench.query("SELECT invalidation_reason FROM pg_replication_slots")
                        .contains("idle_timeout");
            });
            assertThat(assertFails(Reason.LOG_LOST, follower::open, "idle_replication_slot_timeout"))
                    .hasMessageNotContaining("max_slot_wal_keep_size");
        }
    }

    /** The role stands in for Amazon RDS, which is known by it. */
    @Test
    void rdsIsToldOfItsOwnParameterAndRole() {
        try (PostgresServer server = PostgresServer.start(PostgresServer.NEWEST, Map.of("wal_level", "replica"));
                DatabaseClient store = Bench.open(server.createDatabase("shop").url())) {
            server.maintenance().execute("CREATE ROLE rds_replication", "ALTER ROLE shop NOREPLICATION");
            assertThat(assertFails(
                            Reason.SERVER_NOT_PREPARED,
                            store.source().log("flow")::create,
                            "rds.logical_replication = 1",
                            "GRANT rds_replication TO"))
                    .hasMessageNotContaining("ALTER");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {PostgresServer.OLDEST, PostgresServer.NEWEST})
    void readingGoesOnAfterAnOutageAndAPromotionButNotAfterAnInvalidation(int version) throws SQLException {
        try (PostgresServer server = PostgresServer.start(version);
                Bench bench = new Bench(server.createDatabase())) {
            bench.run("CREATE TABLE t (id int PRIMARY KEY)");
            Follower follower = new Follower(bench, "t");
            String identity = bench.store.identity();
            bench.run("INSERT INTO t VALUES (1)");
            assertThat(follower.sync()).containsExactly("insert 1");
            follower.close();
            bench.run("INSERT INTO t VALUES (2)");

            server.stop();
            assertFails(Reason.UNREACHABLE, follower::open, Integer.toString(server.port()));
            server.putFile("standby.signal", "");
            server.start();
            await().untilAsserted(() -> assertFails(Reason.SERVER_NOT_PREPARED, follower::open, "standby"));
            server.maintenance().execute("SELECT pg_promote()");

            Position before = Position.parse(follower.position);
            bench.run("INSERT INTO t VALUES (3)");
            assertThat(bench.store.identity()).isEqualTo(identity);
            assertThat(follower.sync()).containsExactly("insert 2", "insert 3");
            follower.close();
            String beyondTheFork =
                    before.at(Position.parse(follower.position).place()).text();
            assertFails(Reason.LOG_LOST, () -> follower.log.read(beyondTheFork, List.of()), "promoted");

            server.maintenance().execute("ALTER SYSTEM SET max_slot_wal_keep_size = '1MB'", "SELECT pg_reload_conf()");
            await().until(() -> {
                server.maintenance()
                        .execute(
                                "SELECT pg_logical_emit_message(true, 'filler', '')",
                                "SELECT pg_switch_wal()",
                                "CHECKPOINT");
                return bench.query("SELECT wal_status FROM pg_replication_slots")
                        .contains("lost");
            });
            assertThat(follower.log.retention().limited()).isTrue();
            assertFails(Reason.LOG_LOST, follower::open, "max_slot_wal_keep_size");
        }
    }
}
