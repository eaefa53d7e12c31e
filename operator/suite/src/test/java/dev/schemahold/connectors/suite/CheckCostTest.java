package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The servers' own logs count what a schema check asks of their catalogs. */
class CheckCostTest {
    /** The guard of the source's writes goes by the log and the clock, and is no part of a check. */
    private static final String CATALOG = "(?s)^(?!.*synchronous_standby_names).*pg_(class|attribute|type|publication)";

    private final Ends ends = new Ends();

    @AfterEach
    void close() {
        ends.close();
    }

    @Test
    void postgresIsAskedNoMoreAboutFortyTablesThanAboutTwo() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        logAll(source);
        logAll(destination);
        assertFixed(source, destination, () -> logged(source, CATALOG) + logged(destination, CATALOG));
    }

    @Test
    void mySqlIsAskedNoMoreAboutFortyTablesThanAboutTwo() {
        MySqlServer server = Servers.mySql(MySqlServer.Flavour.MYSQL);
        MySqlEnd destination = ends.keep(MySqlEnd.destination(server));
        MySqlEnd source = ends.keep(MySqlEnd.source(server));
        server.administer("SET GLOBAL log_output = 'TABLE'; SET GLOBAL general_log = ON");
        ends.keep(() -> server.administer("SET GLOBAL general_log = OFF"));
        assertFixed(
                source,
                destination,
                () -> server.administer(
                                "SELECT 1 FROM mysql.general_log WHERE substring_index(user_host, '[', 1) IN ('%s', '%s') AND CAST(argument AS char) RLIKE 'information_schema|SHOW CREATE'"
                                        .formatted(source.schema(), destination.schema()))
                        .size());
    }

    @Test
    void timedChecksWriteToTheSourcesLogOnlyWhenSomethingChanged() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        logAll(source);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
        Rig rig = ends.rig(source, destination, Flow.Role.FOLLOW);
        rig.sync();
        rig.sync();
        long markers = logged(source, "pg_logical_emit_message");
        for (int i = 0; i < 3; i++) {
            long checks = logged(source, "pg_control_system");
            rig.clock().advance(Duration.ofSeconds(30));
            Ends.soon().until(() -> logged(source, "pg_control_system") > checks);
        }
        assertThat(logged(source, "pg_logical_emit_message")).isEqualTo(markers);

        destination.execute("ALTER TABLE t DROP n");
        source.execute("ALTER TABLE t ADD c int");
        Ends.soon().until(() -> {
            rig.clock().advance(Duration.ofSeconds(30));
            return !rig.flow().report().openHolds().isEmpty()
                    && destination.columns("t").toString().contains("c ");
        });
    }

    @Test
    void aTimedCheckThatFindsNothingNewStillForgetsAHoldThatClosedLongAgo() {
        PostgresEnd source = ends.database();
        logAll(source);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.FOLLOW);
        rig.sync();
        source.execute("ALTER TABLE t ALTER n TYPE bigint; INSERT INTO t VALUES (1, 5000000000)");
        assertThat(rig.sync().openHolds()).hasSize(1);
        rig.spec().set("typeChanges=allow");
        rig.stop();
        assertThat(rig.sync().openHolds()).isEmpty();
        for (int i = 0; i < 3; i++) {
            long checks = logged(source, "pg_control_system");
            rig.clock().advance(Duration.ofSeconds(30));
            Ends.soon().until(() -> logged(source, "pg_control_system") > checks);
        }
        assertThat(rig.flow().report().holds()).isNotEmpty();

        rig.clock().advance(Duration.ofDays(1));
        Ends.soon().until(() -> rig.flow().report().holds().isEmpty());
    }

    private static void logAll(PostgresEnd end) {
        end.administer("ALTER ROLE " + end.database().user() + " SET log_statement = 'all'");
    }

    private void assertFixed(End source, End destination, LongSupplier asked) {
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);
        rig.spec().stream("*", "");
        long few = cost(rig, 0, 2, asked);
        assertThat(few).isPositive();
        assertThat(cost(rig, 2, 40, asked)).isEqualTo(few);
    }

    /** Adds tables, lets the flow take them up, and counts the queries of a check: the least of three syncs, as one may take two. */
    private static long cost(Rig rig, int from, int to, LongSupplier asked) {
        IntStream.range(from, to)
                .forEach(i -> rig.source().execute("CREATE TABLE t" + i + " (id int PRIMARY KEY, n int)"));
        rig.sync();
        assertThat(rig.sync().streams()).hasSize(to);
        return LongStream.generate(() -> {
                    long before = asked.getAsLong();
                    rig.sync();
                    return asked.getAsLong() - before;
                })
                .limit(3)
                .min()
                .orElseThrow();
    }

    /** A statement's further lines begin with a tab. */
    private static long logged(PostgresEnd end, String words) {
        Database database = end.database();
        try {
            return Stream.of(Files.readString(database.server().logFile(), StandardCharsets.ISO_8859_1)
                            .split("\n(?!\t)"))
                    .filter(entry -> entry.contains("@" + database.name() + " ")
                            && Pattern.compile(words).matcher(entry).find())
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
