package dev.schemahold.connectors.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Unlogged;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class UnloggedChangeTest extends OnEachVersion {
    private static final String PARTITIONED = """
            CREATE TABLE t (id int, n int) PARTITION BY RANGE (id);
            CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); INSERT INTO t VALUES (1, 1)""";

    @Test
    void aRewriteShowsInItsColumnsAlone() {
        bench.run("CREATE TABLE t (id int, n int, m int)", "INSERT INTO t VALUES (1, 2, 3)");

        assertThat(after("ALTER TABLE t ALTER n TYPE bigint USING n * 100")).isEqualTo(rewritten(2));
        assertThat(after("ALTER TABLE t ALTER n TYPE bigint USING n + 1")).isEqualTo(rewritten(2));
        assertThat(after("ALTER TABLE t ADD token uuid DEFAULT gen_random_uuid()"))
                .isEqualTo(rewritten(4));
    }

    @Test
    void maintenanceIsNoRewrite() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY, s varchar(5))", "INSERT INTO t VALUES (1, 'a')");
        for (String statement : List.of(
                "VACUUM FULL t",
                "CLUSTER t USING t_pkey",
                "ALTER TABLE t RENAME s TO r",
                "ALTER TABLE t ALTER r TYPE text",
                "TRUNCATE t")) {
            assertThat(after(statement)).as(statement).isEqualTo(Unlogged.NOTHING);
        }
    }

    @Test
    void onlyAColumnThatBeganAsNullIsEmpty() {
        bench.run(PARTITIONED);

        assertThat(
                        after(
                                "ALTER TABLE t ADD a int, ADD b int DEFAULT 4; ALTER TABLE t ALTER b DROP DEFAULT, ALTER a SET DEFAULT 1"))
                .isEqualTo(new Unlogged(Set.of(), Set.of(3), List.of(), false));
    }

    @Test
    void aRenamedLabelChangesEveryColumnThatSpellsIt() {
        bench.run(
                "CREATE TYPE e AS ENUM ('a', 'b')",
                "CREATE TYPE c AS (x e)",
                "CREATE DOMAIN d AS e[]",
                "CREATE TABLE t (id int, e e, c c, d d)");

        assertThat(after("ALTER TYPE e ADD VALUE 'z' BEFORE 'a'"))
                .as("where the log's values are not watched")
                .isEqualTo(rewritten(3));
        assertThat(after("ALTER TYPE e RENAME VALUE 'a' TO 'y'")).isEqualTo(rewritten(2, 3, 4));
        assertThat(after("ALTER TYPE c ADD ATTRIBUTE y int")).isEqualTo(rewritten(3));
    }

    @Test
    void partitionsBringAndTakeRows() {
        bench.run(PARTITIONED, "CREATE TABLE high (n int, id int)", "INSERT INTO high VALUES (7, 11)");
        String attach = "ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (10) TO (20)";

        Unlogged attached = after(attach);
        Selection part =
                Selection.of(List.of(1, 2), new Selection.Part(attached.parts().get(0)));
        assertThat(attached.rowsRemoved()).isFalse();
        assertThat(Bench.show(bench.read(bench.table("t"), part))).containsExactly("11|7");
        bench.run("REVOKE SELECT ON high FROM " + bench.database.user());
        assertThat(Bench.show(bench.read(bench.table("t"), part))).containsExactly("11|7");

        assertThat(after("ALTER TABLE t ALTER n TYPE bigint USING n + 1").columns())
                .containsExactly(2);
        assertThat(after("TRUNCATE low").rowsRemoved()).isTrue();
        assertThat(after("ALTER TABLE t DETACH PARTITION high; " + attach))
                .isEqualTo(new Unlogged(Set.of(), Set.of(), attached.parts(), true));
        assertThat(after("ALTER TABLE t DETACH PARTITION high"))
                .isEqualTo(new Unlogged(Set.of(), Set.of(), List.of(), true));
        assertThat(bench.read(bench.table("t"), part)).isEmpty();
    }

    private Unlogged after(String change) {
        SourceTable before = bench.table("t");
        bench.run(change);
        return bench.store.source().compare(before, bench.table("t"));
    }

    private static Unlogged rewritten(Integer... columns) {
        return new Unlogged(Set.of(columns), Set.of(), List.of(), false);
    }
}
