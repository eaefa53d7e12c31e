package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.connectors.iceberg.IcebergConnector;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.Flow;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.testkit.suite.IcebergEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.StagedEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Which files a table that is written for long is left with. */
@Execution(ExecutionMode.CONCURRENT)
class IcebergFilesTest {
    private static final String TABLE = "t = catalog.load_table('shop.t')\n";

    @AutoClose
    private final Ends ends = new Ends();

    private final PostgresEnd source = ends.database();
    private final IcebergEnd lake = IcebergEnd.local();
    private final Rig rig = ends.rig(source, ends.keep(StagedEnd.withSqlite(lake)), Flow.Role.ON_DEMAND);
    private int batches;

    @BeforeEach
    void load() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT g, 0 FROM generate_series(1, 100) g");
        assertFlows(rig);
    }

    @Test
    void theirNumberDoesNotGrowWithTheCommits() throws IOException {
        keepSnapshotsForAMoment();
        deliver(60);

        assertThat(files("data")).hasSizeLessThan(16);
        assertThat(files("metadata")).hasSizeLessThan(40);
        assertSame(rig, "t");
    }

    @Test
    void noneGoesThatSomeoneElseWroteOrThatATagNeeds() throws IOException {
        lake.python(TABLE + "t.manage_snapshots().create_tag(t.current_snapshot().snapshot_id, 'audit').commit()");
        List<Path> ours = files("data");
        lake.python(TABLE + "t.overwrite(t.scan().to_arrow())");
        Files.writeString(ours.get(0).resolveSibling("schemahold-" + UUID.randomUUID() + ".parquet"), "not ours");
        List<Path> all = files("data");
        keepSnapshotsForAMoment();
        source.execute("UPDATE t SET n = 1");
        deliver(8);

        assertThat(files("data")).containsAll(all);
        assertThat(lake.python(TABLE
                        + "rows = [[len(t.scan(snapshot_id=t.snapshot_by_name('audit').snapshot_id).to_arrow())]]"))
                .containsExactly(List.of("100"));
        assertSame(rig, "t");
    }

    @Test
    void whatAWriterLeftThatDiedGoesOnceTheTableHasMovedOn() throws IOException {
        List<Path> before = files("data");
        DatabaseClient client = ends.keep(new IcebergConnector().open(lake.endpoint()));
        SinkTransaction dead = ends.keep(client.sink().begin(null, Duration.ZERO));
        TableName name = new TableName("shop", "t");
        dead.append(new Target(name, List.of(dead.writable(name).get(0).column()), 1), List.of(Row.of("-1")));
        dead.settle();
        List<Path> left =
                files("data").stream().filter(file -> !before.contains(file)).toList();
        assertThat(left).hasSize(1);

        keepSnapshotsForAMoment();
        deliver(2);

        assertThat(left.get(0)).doesNotExist();
        assertSame(rig, "t");
    }

    @Test
    void thoseOfAPartitioningThatAnotherToolMadeAreRewrittenForANewType() {
        IcebergEnd rest = new RestCatalog().end();
        Rig other = ends.rig(ends.database(), ends.keep(StagedEnd.withSqlite(rest)), Flow.Role.ON_DEMAND);
        other.source().execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)");
        assertFlows(other);
        rest.python(TABLE + "t.update_spec().add_identity('n').commit()");
        other.source().execute("INSERT INTO t VALUES (2, 2)");
        assertFlows(other);
        other.source().execute("ALTER TABLE t ALTER n TYPE text; INSERT INTO t VALUES (3, 'three')");
        other.sync();
        release(other, Action.APPLY);
        assertFlows(other);

        assertSame(other, "t");
        assertThat(rest.python(TABLE
                        + "rows = [[len(t.scan(row_filter=\"n == 'three'\").plan_files()), len(t.spec().fields)]]"))
                .containsExactly(List.of("1", "1"));
    }

    @Test
    void aTableThatSharesItsFilesKeepsThemAll() throws IOException {
        lake.python(TABLE + "t.transaction().set_properties({'gc.enabled': 'false'}).commit_transaction()");
        keepSnapshotsForAMoment();
        List<Path> before = files("data");
        source.execute("UPDATE t SET n = 1");
        deliver(3);

        assertThat(files("data")).containsAll(before);
    }

    @Test
    void aWarehouseThatCannotBeWrittenStopsTheTableUntilItCan() throws IOException {
        Path data = lake.directory().resolve("shop/t/data");
        Path aside = Files.move(data, data.resolveSibling("aside"));
        Files.writeString(data, "in the way");
        source.execute("INSERT INTO t VALUES (1000, 0)");

        assertThatThrownBy(rig::sync)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.problem().message()).contains("No data is lost", "have room"));

        Files.delete(data);
        Files.move(aside, data);
        assertFlows(rig);
        assertSame(rig, "t");
    }

    private void keepSnapshotsForAMoment() {
        lake.python(TABLE
                + "t.transaction().set_properties({'history.expire.max-snapshot-age-ms': '1'}).commit_transaction()");
    }

    private void deliver(int count) {
        for (int end = batches + count; batches < end; batches++) {
            source.execute("INSERT INTO t VALUES (%d, 0); UPDATE t SET n = n + 1 WHERE id = %d"
                    .formatted(101 + batches, 1 + batches * 37 % 100));
            assertFlows(rig);
        }
    }

    private List<Path> files(String kind) throws IOException {
        try (Stream<Path> files = Files.list(lake.directory().resolve("shop/t").resolve(kind))) {
            return files.toList();
        }
    }
}
