package dev.schemahold.connectors.embedded;

import static dev.schemahold.connectors.embedded.ScriptedChangeTables.SCRIPT;
import static dev.schemahold.connectors.embedded.ScriptedChangeTables.heartbeat;
import static dev.schemahold.connectors.embedded.ScriptedChangeTables.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.jdbcsource.Failures;
import dev.schemahold.connectors.jdbcsource.JdbcConnector;
import dev.schemahold.connectors.jdbcsource.PostgresTestDialect;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The reader behind a connector that shows neither DDL nor where a transaction ends. The catalog is a real PostgreSQL's. */
class ChangeTablesTest {
    private final End database = PostgresEnd.quick(PostgresServer.shared());
    private final DatabaseClient client = new JdbcConnector<>(
            "scripted",
            PostgresTestDialect::new,
            (dialect, source) -> new EmbeddedLogs<>(new ScriptedChangeTables(), source)) {}.open(database.endpoint());
    private final List<LogReader> readers = new ArrayList<>();

    private LogReader read(String position) {
        SCRIPT.clear();
        ScriptedChangeTables.CLEANED_UP_TO.set(0);
        database.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
        ChangeLog log = client.source().log("a");
        SourceTable table = client.source()
                .catalog(List.of(TablePattern.parse("public.t")), Set.of())
                .get(0);
        log.follow(List.of(new ChangeLog.Followed(table, table.key())));
        int starts = ScriptedChangeTables.STARTS.get();
        readers.add(log.read(position, List.of(log.entering(table))));
        await().atMost(Duration.ofMinutes(1)).until(() -> ScriptedChangeTables.STARTS.get() > starts);
        return readers.get(0);
    }

    @AfterEach
    void close() {
        try (database;
                client) {
            readers.forEach(LogReader::close);
        }
    }

    /** The events up to and including the first that has this text. */
    private static List<String> until(LogReader reader, String last) {
        List<String> events = new ArrayList<>();
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(1))
                .pollInSameThread()
                .until(() -> {
                    Optional.ofNullable(reader.next())
                            .map(ChangeTablesTest::spell)
                            .ifPresent(events::add);
                    return events.contains(last);
                });
        return events;
    }

    private static String spell(ChangeEvent event) {
        if (event instanceof ChangeEvent.RowChanged changed) {
            return "row " + changed.change().row().text(0);
        } else if (event instanceof ChangeEvent.Shape shape) {
            return "shape, " + shape.doubtful().size() + " in doubt" + (shape.keyEarly() ? ", read again" : "");
        } else if (event instanceof ChangeEvent.Begin begin) {
            return ("begin " + begin.txId()).strip();
        }
        return event instanceof ChangeEvent.Commit commit
                ? "commit " + commit.position()
                : event.getClass().getSimpleName();
    }

    @Test
    void aTransactionEndsWithTheNextOrWithASecondHeartbeatAndComesOnce() {
        LogReader reader = read("1");
        SCRIPT.addAll(List.of(
                insert(1, 1), insert(2, 2), heartbeat(2), insert(2, 3), insert(3, 4), heartbeat(3), heartbeat(3)));
        assertThat(until(reader, "commit 3"))
                .containsExactly("begin 2", "row 2", "row 3", "commit 2", "begin 3", "row 4", "commit 3");
    }

    @Test
    void aCheckIsAnsweredThoughEveryBatchEndsWithinATransaction() {
        LogReader reader = read("0");
        reader.check(1);
        SCRIPT.addAll(List.of(insert(2, 1), insert(3, 2)));
        assertThat(until(reader, "Checked")).containsExactly("begin 2", "row 1", "commit 2", "begin", "Checked");
    }

    @Test
    void rowsThatWereReadUnderAnOldTypeAreReadAgainAfterTheNewShape() {
        LogReader reader = read("0");
        int starts = ScriptedChangeTables.STARTS.get();
        database.execute("ALTER TABLE t ALTER n TYPE bigint");
        SCRIPT.addAll(List.of(insert(1, 1), heartbeat(1), heartbeat(1)));
        assertThat(until(reader, "commit 1"))
                .containsExactly("begin", "shape, 1 in doubt", "commit 0", "begin 1", "row 1", "commit 1");
        assertThat(ScriptedChangeTables.STARTS).hasValue(starts + 1);
    }

    @Test
    void anotherCaptureInstanceHasTheTableReadAgain() {
        LogReader reader = read("2");
        database.execute("COMMENT ON TABLE t IS 'another'");
        reader.check(1);
        assertThat(until(reader, "Checked")).contains("shape, 0 in doubt, read again");
    }

    @Test
    void aCleanupThatOvertakesTheReaderLosesTheLog() {
        LogReader reader = read("0");
        ScriptedChangeTables.CLEANED_UP_TO.set(5);
        SCRIPT.add(insert(6, 1));
        assertThat(Failures.of(() -> until(reader, "row 1"))).startsWith("LogLost");
    }

    @Test
    void aCleanupPastThePositionIsFoundWithNoReader() {
        ScriptedChangeTables.CLEANED_UP_TO.set(5);
        database.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
        ChangeLog log = client.source().log("a");
        List<SourceTable> shapes = client.source().catalog(List.of(TablePattern.parse("public.t")), Set.of()).stream()
                .map(log::entering)
                .toList();

        log.requireResumable("5", shapes);
        assertThat(Failures.of(() -> log.requireResumable("4", shapes))).startsWith("LogLost");
    }
}
