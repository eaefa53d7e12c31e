package dev.schemahold.connectors.postgres.source;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static dev.schemahold.connectors.postgres.Bench.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest extends OnEachVersion {
    private static final Selection FIRST_COLUMN = Selection.of(List.of(1), new Selection.All());

    @Test
    void patternsLeaveOutPartitionsViewsAndOurOwnSchema() {
        bench.run(
                "CREATE TABLE a_b (id int) PARTITION BY LIST (id)",
                "CREATE TABLE a_b1 PARTITION OF a_b DEFAULT",
                "CREATE TABLE axb ()",
                "CREATE VIEW v AS SELECT 1",
                "CREATE SCHEMA _schemahold CREATE TABLE holds ()");

        assertThat(names("*.*")).containsExactly("a_b", "axb");
        assertThat(names("public.a_*")).containsExactly("a_b");
        assertThat(names("public.a_b1")).containsExactly("a_b1");
    }

    @Test
    void theKeyIsThePrimaryKeyOrElseTheReplicaIdentity() {
        bench.run(
                "CREATE TABLE p (a int, b int, c int, PRIMARY KEY (b, a) INCLUDE (c))",
                "CREATE TABLE i (a int, b int NOT NULL UNIQUE)",
                "ALTER TABLE i REPLICA IDENTITY USING INDEX i_b_key",
                "CREATE TABLE d (a int PRIMARY KEY DEFERRABLE)");

        assertThat(bench.table("p").key()).containsExactly(2, 1);
        assertThat(bench.table("i").key()).containsExactly(2);
        assertThat(bench.table("d").key()).isEmpty();
    }

    @Test
    void aSnapshotFollowsItsTableAndNotItsName() {
        bench.run(
                "CREATE TABLE t AS SELECT 1 AS id", "CREATE TABLE heir () INHERITS (t)", "INSERT INTO heir VALUES (3)");
        SourceTable table = bench.table("t");

        bench.run("ALTER TABLE t RENAME TO u");
        assertThat(show(bench.read(table, FIRST_COLUMN))).containsExactly("1");
        bench.run("CREATE TABLE t AS SELECT 2 AS id");
        assertThat(show(bench.read(table, FIRST_COLUMN))).containsExactly("1");
        bench.run("DROP TABLE heir, u");
        assertThat(bench.store.source().snapshot(table, true)).isNull();
    }

    @Test
    void aSnapshotThatWaitedForARewriteSeesTheNewRows() {
        bench.run("CREATE TABLE t AS SELECT 5 AS n");
        SourceTable table = bench.table("t");
        Bench.Open rewrite = bench.begin("ALTER TABLE t ALTER n TYPE bigint USING n * 100");

        CompletableFuture<List<Row>> read = CompletableFuture.supplyAsync(() -> bench.read(table, FIRST_COLUMN));
        await().until(() -> !bench.query("SELECT FROM pg_locks WHERE NOT granted AND relation = 't'::regclass")
                .isEmpty());
        rewrite.run("COMMIT");

        assertThat(show(read.join())).containsExactly("500");
    }

    @Test
    void aSettledSnapshotWaitsForWritersThroughTwoPhaseCommit() throws SQLException {
        bench.run("CREATE TABLE t (id int) PARTITION BY LIST (id)", "CREATE TABLE leaf PARTITION OF t DEFAULT");
        SourceTable table = bench.table("t");
        Bench.Open writer = bench.begin("INSERT INTO leaf VALUES (1)");
        String prepared = "'" + bench.database.name() + "'";

        CompletableFuture.runAsync(() -> writer.run("SELECT pg_sleep(0.5); PREPARE TRANSACTION " + prepared));
        assertFails(
                Reason.LOCK_TIMEOUT,
                () -> bench.store.source().snapshot(table, true),
                "public.t",
                "a prepared transaction");

        bench.run("COMMIT PREPARED " + prepared);
        List<Row> rows = new ArrayList<>();
        try (Snapshot snapshot = bench.store.source().snapshot(table, true)) {
            bench.run("INSERT INTO t VALUES (2)");
            snapshot.read(FIRST_COLUMN, rows::add);
        }
        assertThat(show(rows)).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "char(2)", "citext", "letter", "checked"})
    void pagesOfOneRowMissNothing(String type) {
        bench.run(
                "CREATE EXTENSION citext",
                "CREATE TYPE letter AS ENUM ('c', 'D', 'a', 'B')",
                "CREATE DOMAIN checked AS letter",
                "CREATE TABLE t (k " + type + ", n int, PRIMARY KEY (k, n))",
                "INSERT INTO t VALUES ('a', 2), ('a', 1), ('B', 1), ('c', 1), ('D', 1)");
        SourceTable table = bench.table("t");
        List<String> seen = new ArrayList<>();
        List<String> after = List.of();
        for (int i = 0; i < 6; i++) {
            for (Row row : bench.read(table, new Selection(table.key(), new Selection.All(), table.key(), after, 1))) {
                seen.add(show(row));
                after = List.of(row.required(0), row.required(1));
            }
        }

        assertThat(seen).isEqualTo(bench.query("TABLE t ORDER BY 1, 2"));
        assertThat(bench.read(
                        table,
                        Selection.of(
                                List.of(1),
                                new Selection.Keys(table.key(), List.of(List.of("a", "2"), List.of("B", "2"))))))
                .hasSize(1);
        assertThat(bench.read(table, Selection.of(List.of(1), new Selection.Range(1, "a", "B"))))
                .hasSize(type.matches("text|char.*") ? 0 : 3);
    }

    @Test
    void rowSecurityFailsTheReadRatherThanHideRows() {
        bench.run(
                "CREATE TABLE t AS SELECT 1 AS id",
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
        assertFails(Reason.PERMISSION_DENIED, () -> bench.read(bench.table("t"), FIRST_COLUMN), "row-level security");
    }

    @Test
    void aReadThatIsBrokenOffLeavesNoLock() {
        bench.run("CREATE TABLE t AS SELECT generate_series(1, 100000) AS id");
        try (Snapshot snapshot = bench.store.source().snapshot(bench.table("t"), false)) {
            assertThatThrownBy(() -> snapshot.read(FIRST_COLUMN, row -> {
                        throw new IllegalStateException("enough");
                    }))
                    .hasMessage("enough");
        }
        bench.run("SET lock_timeout = '10s'", "TRUNCATE t");
        assertThat(bench.read(bench.table("t"), FIRST_COLUMN)).isEmpty();
    }

    @Test
    void checksumsAgreeAcrossTypesUntilAValueDiffers() {
        bench.run(
                "CREATE TABLE s AS SELECT g AS id, nullif(g, 3)::varchar(9) AS v FROM generate_series(1, 9) g",
                "CREATE TABLE d AS SELECT id::bigint, v::text FROM s");
        Target target = bench.target("d", 1);
        Checksum source;
        try (Snapshot snapshot = bench.store.source().snapshot(bench.table("s"), false)) {
            source = snapshot.checksum(new Selection(List.of(1, 2), new Selection.All(), List.of(1), List.of("2"), 4));
            assertThat(snapshot.checksum(new Selection(List.of(1, 2), new Selection.All(), List.of(1), List.of("9"), 4))
                            .last())
                    .isEmpty();
        }
        Supplier<Checksum> destination = () -> bench.commit(t -> t.checksum(target, List.of("2"), source.last()));

        assertThat(source.last()).containsExactly("6");
        assertThat(destination.get()).isEqualTo(new Checksum(4, source.digest(), List.of()));
        bench.run("UPDATE d SET v = '' WHERE id = 3");
        assertThat(destination.get().digest()).isNotEqualTo(source.digest());
    }

    private List<String> names(String pattern) {
        return bench.store.source().catalog(List.of(TablePattern.parse(pattern)), Set.of()).stream()
                .map(table -> table.name().name())
                .toList();
    }
}
