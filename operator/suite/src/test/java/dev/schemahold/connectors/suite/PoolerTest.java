package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.PgBouncer;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Through PgBouncer in transaction mode, which hands the server's sessions from client to client. */
@Execution(ExecutionMode.CONCURRENT)
class PoolerTest {
    private static final int SESSIONS = 3;
    private static final String LEFT_BEHIND = """
            SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
                AND name NOT IN ('application_name', 'TimeZone', 'DateStyle')
            UNION ALL SELECT 'an advisory lock' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
            UNION ALL SELECT statement FROM pg_prepared_statements
            UNION ALL SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
            """;

    @AutoClose
    private final Ends ends = new Ends();

    private final PostgresEnd source = ends.database();
    private final PostgresEnd destination = ends.database();
    private final Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);

    @BeforeEach
    void createTable() {
        assumeTrue(PgBouncer.available(), "pgbouncer is not on PATH");
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, span interval, b bytea); INSERT INTO t VALUES (1, '-1 day +2 hours', 'a')");
    }

    @ParameterizedTest
    @ValueSource(strings = {"incremental", "full"})
    void rowsArriveAndNothingOfOursStaysOnAnySession(String mode) throws SQLException {
        for (PostgresEnd end : List.of(source, destination)) {
            end.execute(
                    "ALTER ROLE CURRENT_USER SET IntervalStyle = sql_standard; ALTER ROLE CURRENT_USER SET bytea_output = escape;"
                            + " ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'repeatable read'");
        }
        PgBouncer from = pooler(source, "default_pool_size = " + SESSIONS);
        PgBouncer to = pooler(destination, "default_pool_size = " + SESSIONS);
        rig.reach(() -> endpoint(from), () -> endpoint(to));
        rig.spec().set("mode=" + mode);
        assertFlows(rig);
        source.execute("ALTER TABLE t ADD n int DEFAULT 7; INSERT INTO t VALUES (2, '1 mon -1 sec', '\\x00ff')");
        assertFlows(rig);
        assertSame(rig, "t");
        assertThat(leftBehind(from, SESSIONS)).isEmpty();
        assertThat(leftBehind(to, SESSIONS - 1)).isEmpty();
        String locks =
                "SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE locktype = 'advisory' AND datname = current_database()";
        assertThat(destination.query(locks)).as("the lease").isNotEmpty();

        rig.close();
        assertThat(leftBehind(to, SESSIONS)).isEmpty();
        soon().until(() -> destination.query(locks).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"extra_float_digits", "replication"})
    void cdcWorksOrSaysWhatThePoolerLacksAndLeavesNoSlot(String ignored) throws SQLException {
        PgBouncer from = pooler(source, "default_pool_size = " + SESSIONS, "ignore_startup_parameters = " + ignored);
        rig.reach(() -> endpoint(from), destination::endpoint);
        if (PgBouncer.replicates()) {
            assertFlows(rig);
            assertSame(rig, "t");
        } else {
            assertFails(Reason.SERVER_NOT_PREPARED, rig::sync, "PgBouncer 1.23");
            assertThat(
                            source.query(
                                    "SELECT FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT FROM pg_publication"))
                    .isEmpty();
        }
        rig.close();
        assertThat(leftBehind(from, SESSIONS)).isEmpty();
    }

    @Test
    void aPoolWithNoRoomBesideTheLeaseIsSaidToBeTooSmall() {
        PgBouncer to = pooler(destination, "default_pool_size = 1", "query_wait_timeout = 1");
        rig.reach(source::endpoint, () -> endpoint(to));

        assertFails(Reason.UNREACHABLE, rig::sync, "at least three");
    }

    private PgBouncer pooler(PostgresEnd end, String... settings) {
        return ends.keep(PgBouncer.start(end.database(), settings));
    }

    private static Endpoint endpoint(PgBouncer pooler) {
        return new Endpoint("postgres", pooler.url(), null, null);
    }

    /** Each transaction stays open while the next begins, so that they look at different sessions. */
    private static List<String> leftBehind(PgBouncer pooler, int sessions) throws SQLException {
        List<String> found = new ArrayList<>();
        try (Connection connection = pooler.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN");
            try (ResultSet rows = statement.executeQuery(LEFT_BEHIND)) {
                while (rows.next()) {
                    found.add(rows.getString(1));
                }
            }
            found.addAll(sessions > 1 ? leftBehind(pooler, sessions - 1) : List.of());
            statement.execute("COMMIT");
        }
        return found;
    }
}
