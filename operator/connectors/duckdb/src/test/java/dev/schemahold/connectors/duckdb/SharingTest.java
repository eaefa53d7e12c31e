package dev.schemahold.connectors.duckdb;

import static dev.schemahold.connectors.duckdb.Bench.assertFails;
import static dev.schemahold.connectors.duckdb.Bench.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.testkit.suite.DuckDbReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharingTest {
    @AutoClose
    private final Bench bench = new Bench();

    @Test
    void anotherProcessReadsTheIdleFileAndIsNamedWhileItIsInTheWay() {
        bench.end.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Target target = bench.target(1, "id");
        bench.commit(tx -> tx.append(target, rows("1; 2")));
        try (DuckDbReader reader = new DuckDbReader(bench.end.file(), "SELECT sum(id) FROM t")) {
            assertThat(reader.answer()).isEqualTo("3");
            assertThat(bench.table().rows()).as("inspected without the file").isEqualTo(2);
            assertFails(
                    () -> bench.commit(tx -> tx.append(target, rows("3"))),
                    Reason.LOCK_TIMEOUT,
                    "PID " + reader.pid(),
                    "Close it there");
        }
        bench.commit(tx -> tx.append(target, rows("3")));
        assertThat(bench.rows()).isEqualTo("1; 2; 3");
    }

    @Test
    void stagedFilesArePrivateAndNoneIsLeft() throws IOException {
        bench.end.execute("CREATE TABLE t (id int)");
        Path staging = Files.createDirectory(Path.of(bench.end.file() + ".staging"));
        Files.writeString(staging.resolve("staged-by-a-dead-process.parquet"), "rows");
        try (SinkTransaction tx = bench.begin()) {
            tx.append(bench.target(0, "id"), rows("1"));
            tx.append(bench.target(0, "id"), rows("2"));
            try (Stream<Path> files = Files.list(staging)) {
                List<Path> staged = files.toList();
                assertThat(staged).hasSize(1);
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(staged.get(0))))
                        .isEqualTo("rw-------");
            }
        }
        assertThat(bench.rows()).isEmpty();
        assertThat(staging).doesNotExist();
    }

    @Test
    void rowsThatCannotBeStagedFailWithWhatToCheck() throws IOException {
        bench.end.execute("CREATE TABLE t (id int)");
        try (SinkTransaction tx = bench.begin()) {
            assertThat(tx.has(Bench.T)).isTrue();
            Files.delete(Path.of(bench.end.file() + ".staging"));
            assertFails(
                    () -> tx.append(bench.target(0, "id"), rows("1")),
                    Reason.UNREACHABLE,
                    "Cannot stage rows",
                    "disk has room");
        }
    }

    @Test
    void aFileIsMadeOnlyByAWriteAndInAFormatThatDuckDbOneReads(@TempDir Path directory) throws SQLException {
        Path file = directory.resolve("it's [a] c0=1*/shop.duckdb");
        Target target =
                new Target(new TableName("shop", "t"), List.of(Column.required("id", Bench.DIALECT.parse("int"))), 1);
        try (DatabaseClient client = open("duckdb://" + file)) {
            assertThat(client.describe().version()).startsWith("DuckDB 2.");
            assertThat(client.sink().inspect(List.of(target.table()))).isEmpty();
            assertThat(directory).isEmptyDirectory();
            try (SinkTransaction tx = client.sink().begin(null, Duration.ZERO)) {
                tx.migrate(Bench.DIALECT.migration(
                        target.table(), null, List.of(new Step.CreateTable(target.columns(), target.names()))));
                tx.append(target, rows("7"));
                tx.commit();
            }
        }
        assertThat(
                        bench.show(
                                "ATTACH " + Expressions.string(file.toString())
                                        + " AS made (READ_ONLY); SELECT id, tags['storage_version'] FROM made.shop.t, duckdb_databases() WHERE database_name = 'made'"))
                .isEqualTo("7|v1.0.0+");
    }

    @Test
    void aWrongUrlOrFileIsExplainedAndLeftAlone(@TempDir Path directory) throws IOException {
        for (String url :
                List.of("duckdb://relative.duckdb", "duckdb:///a.duckdb?threads=1", "duckdb:///a/", "md:shop")) {
            assertFails(() -> open(url), Reason.INVALID_CONNECTION, "duckdb:///absolute/path.duckdb");
        }
        Path notes = Files.writeString(directory.resolve("notes.csv"), "a,b\n1,2\n");
        try (DatabaseClient client = open("duckdb://" + notes)) {
            assertFails(client::describe, Reason.INVALID_CONNECTION, "not a database");
        }
        assertThat(notes).hasContent("a,b\n1,2\n");
    }

    @Test
    void aMacroInTheFileCannotReadOutsideItsDirectory(@TempDir Path elsewhere) throws IOException {
        Path other = Files.writeString(elsewhere.resolve("other.txt"), "secret");
        bench.end.execute(
                "CREATE TABLE t (b blob); INSERT INTO t VALUES ('a'); CREATE MACRO hex(b) AS (SELECT content FROM read_text('"
                        + other + "'))");
        assertFails(
                () -> bench.commit(tx -> tx.read(bench.target(0, "b"), Query.all())),
                Reason.STATEMENT_FAILED,
                "Permission");
    }

    private static DatabaseClient open(String url) {
        return new DuckDbConnector().open(new Endpoint("duckdb", url, null, null));
    }
}
