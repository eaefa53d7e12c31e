package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertHeld;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.release;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.Tap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** MySQL destinations with the settings of managed servers, and at the limits of a row. */
@Execution(ExecutionMode.CONCURRENT)
class MySqlLimitsTest {
    private static final Map<MySqlServer.Flavour, MySqlServer> SERVERS = new ConcurrentHashMap<>();
    private static final String PACKET = "SET GLOBAL max_allowed_packet = 1048576 * ";

    private final Ends ends = new Ends();

    @AfterEach
    void close() {
        ends.close();
    }

    @AfterAll
    static void stopServers() {
        SERVERS.values().forEach(MySqlServer::close);
    }

    /** The tests take turns on a server, so each may change its settings. */
    private Rig rig(MySqlServer.Flavour flavour, String keySetting) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        MySqlServer server = SERVERS.computeIfAbsent(flavour, absent -> MySqlServer.start(flavour, List.of()));
        End destination = ends.keep(MySqlEnd.destination(server).unencrypted());
        server.administer(PACKET + "16; SET GLOBAL " + keySetting + " = ON");
        ends.keep(() -> server.administer("SET GLOBAL " + keySetting + " = OFF"));
        return ends.rig(ends.database(), destination, Flow.Role.ON_DEMAND);
    }

    private Rig rig(MySqlServer.Flavour flavour) {
        return rig(
                flavour, flavour == MySqlServer.Flavour.MYSQL ? "sql_require_primary_key" : "innodb_force_primary_key");
    }

    private static String one(End end, String sql) {
        return end.query(sql).get(0).get(0);
    }

    private static String each(int from, int to, String between, IntFunction<String> text) {
        return IntStream.range(from, to).mapToObj(text).collect(joining(between));
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, sql_require_primary_key",
        "MYSQL, sql_generate_invisible_primary_key",
        "MARIADB, innodb_force_primary_key"
    })
    void aServerThatWantsPrimaryKeysTakesTablesWithAndWithoutOne(MySqlServer.Flavour flavour, String setting) {
        Rig rig = rig(flavour, setting);
        rig.source()
                .execute(
                        "CREATE TABLE t (id int NOT NULL, n int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1, 1), (1, 1), (2, 2)");
        assertFlows(rig);
        for (String change : List.of(
                "DELETE FROM t WHERE ctid = '(0,1)'; UPDATE t SET n = 3 WHERE id = 2",
                "ALTER TABLE t ADD a int DEFAULT 7",
                "ALTER TABLE t ADD PRIMARY KEY (id)",
                "ALTER TABLE t ADD b int DEFAULT 8",
                "ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1, 1)")) {
            rig.source().execute(change);
            if (change.matches(".*(KEY|pkey).*")) {
                assertHeld(rig, Change.Kind.KEY_CHANGED);
                release(rig, Action.APPLY);
            }
            assertFlows(rig);
            assertSame(rig, "t");
        }

        rig.source().execute("ALTER TABLE t ALTER n TYPE text");
        assertHeld(rig, Change.Kind.TYPE_CHANGED);
        release(rig, Action.RESYNC);
        assertFlows(rig);
        assertSame(rig, "t");
        assertThat(rig.destination().query("SELECT * FROM t").get(0)).hasSize(4);
    }

    @Test
    void aTableWhoseKeyTheServerGeneratedIsTakenOver() {
        Rig rig = rig(MySqlServer.Flavour.MYSQL, "sql_generate_invisible_primary_key");
        rig.source()
                .execute("CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1), (1)");
        rig.destination().execute("CREATE TABLE t (n int)");
        assertHeld(rig, Change.Kind.KEY_CHANGED);
        release(rig, Action.APPLY);
        assertFlows(rig);
        assertSame(rig, "t");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, id", "MARIADB, id", "MYSQL, ''", "MARIADB, ''"})
    void aRowLargerThanAPacketArrivesAndAValueLargerThanOneIsHeld(MySqlServer.Flavour flavour, String key) {
        Rig rig = rig(flavour);
        rig.destination().administer(PACKET + 1);
        String sums = "SELECT id, md5(a), md5(b) FROM t ORDER BY 1";
        rig.source()
                .execute("CREATE TABLE t (id int " + (key.isEmpty() ? "" : "PRIMARY KEY")
                        + ", a text, b bytea); ALTER TABLE t REPLICA IDENTITY FULL;"
                        + " INSERT INTO t VALUES (1, repeat('é' || chr(39), 300000), repeat('b', 900000)::bytea)");
        assertFlows(rig);
        rig.source().execute("UPDATE t SET a = a || '!'");
        assertFlows(rig);
        assertThat(rig.destination().query(sums)).isEqualTo(rig.source().query(sums));

        // A change of shape has the rows go through the spool.
        rig.source()
                .execute(
                        "ALTER TABLE t ADD c int; INSERT INTO t VALUES (2, repeat('é', 1500000), 'small'), (3, 'later', NULL)");
        assertHeld(rig, Change.Kind.VALUE_DOES_NOT_FIT);
        assertThat(rig.report().openHolds().get(0).message()).contains("max_allowed_packet");
        assertThat(one(rig.destination(), "SELECT a FROM t WHERE id = 3")).isEqualTo("later");
        release(rig, Action.RESTORE);
        assertHeld(rig, Change.Kind.VALUE_DOES_NOT_FIT);

        rig.destination().administer(PACKET + 4);
        release(rig, Action.RESTORE);
        assertFlows(rig);
        assertThat(rig.destination().query(sums)).isEqualTo(rig.source().query(sums));
        assertThat(one(rig.destination(), "SELECT count(*) FROM _schemahold.spool"))
                .isEqualTo("0");
    }

    /** InnoDB keeps a value of up to 40 bytes in the row's page, so these fill it. */
    private static String wideRun(int properties) {
        return "schema t (id) id:integer " + each(0, properties, " ", i -> "p" + i + ":string") + " | t {'id': 1, "
                + each(0, properties, ", ", i -> "'p" + i + "': '" + "x".repeat(40) + "'") + "}";
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, 831, 831, refuse",
        "MARIADB, 250, 250, allow",
        "MYSQL, 150, 250, allow",
        "MARIADB, 150, 831, refuse"
    })
    void propertiesThatARowHasNoRoomForShareOneHold(
            MySqlServer.Flavour flavour, int first, int later, String typeChanges) {
        Rig rig = rig(flavour);
        rig.spec().set("mode=singer typeChanges=" + typeChanges);
        Tap.run(rig, wideRun(first));
        assertThat(Tap.run(rig, wideRun(later)).allProblems()).isEmpty();
        assertHeld(rig, Change.Kind.TOO_MANY_COLUMNS);
        assertThat(one(rig.destination(), "SELECT length(p195) FROM t")).isEqualTo("40");

        // Room is made for the last property, whose value was held.
        rig.spec().stream("t", "excludeColumns=p0," + each(196, later - 1, ",", i -> "p" + i));
        rig.sync();
        HoldReport excluded = rig.report().openHolds().stream()
                .filter(hold -> "p0".equals(hold.changes().get(0).column()))
                .findFirst()
                .orElseThrow();
        rig.submit(Map.of(excluded.name(), List.of(rig.request(excluded, Action.APPLY, "command", null))));
        assertFlows(rig);
        assertThat(one(rig.destination(), "SELECT length(p" + (later - 1) + ") FROM t"))
                .isEqualTo("40");
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void aSourcesColumnsThatARowHasNoRoomForAreHeldThroughAResyncAndShortOnesAllFit(MySqlServer.Flavour flavour) {
        Rig rig = rig(flavour);
        rig.spec().stream("*", "");
        rig.source()
                .execute("CREATE TABLE t (" + each(0, 250, ", ", i -> "c" + i + " text DEFAULT repeat('x', 40)")
                        + ", id text PRIMARY KEY);"
                        + " INSERT INTO t (id) VALUES (repeat('😀', 768));"
                        + " CREATE TABLE u (id int PRIMARY KEY, "
                        + each(0, 350, ", ", i -> "c" + i + " varchar(5) DEFAULT '😀😀😀😀😀'")
                        + "); INSERT INTO u VALUES (1)");
        assertHeld(rig, Change.Kind.TOO_MANY_COLUMNS);
        rig.source().execute("ALTER TABLE u ADD more int DEFAULT 1");
        assertThat(rig.finish(rig.flow()
                                .resync(new Resync(new TableName(rig.source().schema(), "t"), List.of(), null)))
                        .allProblems())
                .isEmpty();
        assertHeld(rig, Change.Kind.TOO_MANY_COLUMNS);
        assertThat(one(rig.destination(), "SELECT length(c100) FROM t")).isEqualTo("40");
        assertSame(rig, "u");

        release(rig, Action.DISCARD);
        assertFlows(rig);
    }

    @Test
    void whatAJsonColumnWouldRefuseIsHeld() {
        Rig rig = rig(MySqlServer.Flavour.MYSQL);
        rig.spec().column("t", "j", "type=json");
        rig.source().execute("""
                CREATE TABLE t (id int PRIMARY KEY, j jsonb);
                INSERT INTO t SELECT n, (repeat('[', n) || '1' || repeat(']', n))::jsonb FROM generate_series(100, 101) n;
                INSERT INTO t VALUES (1, jsonb_build_object(repeat('k', 70000), 1))
                """);

        assertHeld(rig, Change.Kind.VALUE_DOES_NOT_FIT);

        assertThat(rig.destination().query("SELECT id FROM t WHERE j IS NULL ORDER BY id"))
                .hasToString("[[1], [101]]");
    }

    @Test
    void withNoSchemaANewPipelineUsesTheUrlsDatabaseAndOneThatHasTablesStays() {
        Rig rig = rig(MySqlServer.Flavour.MYSQL);
        String source = rig.source().schema();
        rig.destination()
                .administer("CREATE DATABASE `" + source + "`; GRANT ALL ON `" + source + "`.* TO "
                        + rig.destination().schema());
        ends.keep(() -> rig.destination().administer("DROP DATABASE `" + source + "`"));
        rig.source().execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");

        rig.spec().set("mode=full id=old schema=" + source).stream("*", "");
        assertFlows(rig);
        rig.spec().set("schema= noSchema=true");
        rig.source().execute("CREATE TABLE u (id int PRIMARY KEY)");
        assertFlows(rig);
        assertThat(rig.destination().query("SHOW TABLES FROM `" + source + "`")).hasSize(2);
        rig.stop();

        rig.spec().set("id=new");
        assertThat(rig.engine().plan(rig.settings()).tables().get(0).sql().toString())
                .contains(rig.destination().schema());
        assertFlows(rig);
        assertThat(rig.sync().settled()).isTrue();
        assertSame(rig, "t");
        assertThat(rig.engine().verify(rig.settings(), List.of()))
                .allMatch(result ->
                        result.skipped() == null && result.differences().isEmpty());
    }
}
