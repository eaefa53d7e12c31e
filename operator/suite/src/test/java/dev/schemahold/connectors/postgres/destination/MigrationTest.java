package dev.schemahold.connectors.postgres.destination;

import static dev.schemahold.connectors.postgres.Bench.DIALECT;
import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.SinkTransaction;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MigrationTest extends OnEachVersion {
    private static final String VIEWS = """
            SELECT relname, relkind, relowner::regrole, reloptions, relispopulated, obj_description(oid), col_description(oid, 1),
                   ARRAY(SELECT unnest(coalesce(relacl, acldefault('r', relowner)))::text ORDER BY 1),
                   ARRAY(SELECT attacl::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0)
            FROM pg_class c WHERE relnamespace = 'public'::regnamespace ORDER BY 1""";

    @Test
    void aWideningIsOnePlainStatement() {
        assertThat(DIALECT.migration(
                                new TableName("docs_target", "orders"), null, List.of(alter("amount", "int4", "int8")))
                        .sql())
                .containsExactly("ALTER TABLE \"docs_target\".\"orders\" ALTER COLUMN \"amount\" TYPE bigint");
    }

    @Test
    void fortyColumnsAreWidenedByOneStatement() {
        bench.run(
                "CREATE TABLE t ("
                        + IntStream.range(0, 40).mapToObj(i -> "c" + i + " int").collect(joining(", ")) + ")",
                "INSERT INTO t (c0) SELECT generate_series(1, 2100)",
                "ANALYZE t");

        Migration migration = bench.migrate(
                "t",
                IntStream.range(0, 40)
                        .mapToObj(i -> alter("c" + i, "int", "bigint"))
                        .toArray(Step[]::new));

        assertThat(migration.sql()).hasSize(1);
        assertThat(migration.hazards()).singleElement().satisfies(hazard -> {
            assertThat(hazard.code()).isEqualTo(Hazard.Code.REWRITES_TABLE);
            assertThat(hazard.message())
                    .matches("Rewrites about [0-9.]+k rows \\([0-9]+ kB\\) under an exclusive lock");
        });
        assertThat(bench.observe("t").columns())
                .allMatch(column -> column.type().sql().equals("bigint"));
    }

    @Test
    void stepsNameColumnsAsEarlierStepsLeftThem() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY, a int, b int)", "INSERT INTO t VALUES (1, 2, 3)");
        String id = bench.observe("t").column("a").orElseThrow().id();

        bench.migrate(
                "t",
                new Step.RenameColumn("a", "old"),
                alter("old", "int", "bigint"),
                new Step.DropColumn("b"),
                new Step.AddColumn(new Column("a", DIALECT.parse("text"), false, "x")),
                new Step.SetKey(List.of("a", "id")),
                new Step.SetDefault("old", "7"),
                new Step.SetNullable("old", false),
                new Step.RenameTable(new TableName("other", "u")));

        TableName moved = new TableName("other", "u");
        ObservedTable table =
                bench.store.sink().inspect(List.of(moved, Bench.name("t"))).get(moved);
        assertThat(table.column("old")).contains(new ObservedColumn(id, "old", DIALECT.parse("bigint"), false, true));
        assertThat(table.key()).containsExactly("a", "id");
        assertThat(table.columnSlots()).isEqualTo(4);
        assertThat(bench.query("TABLE other.u")).containsExactly("1|2|x");
    }

    @Test
    void viewsComeBackWithTheirOwnersGrantsAndComments() {
        String analyst = bench.database.name() + "_analyst";
        bench.database
                .asSuperuser()
                .execute(
                        "CREATE ROLE " + analyst,
                        "GRANT " + analyst + " TO " + bench.database.user(),
                        "GRANT ALL ON SCHEMA public TO " + analyst);
        bench.run(
                "CREATE TABLE t (id int PRIMARY KEY, n int)",
                "INSERT INTO t VALUES (1, 5)",
                "GRANT SELECT ON t TO " + analyst,
                "CREATE VIEW z_inner WITH (security_barrier) AS SELECT n, '?{x}''' AS s FROM t WHERE n > 0",
                "CREATE VIEW a_outer AS SELECT z_inner.n FROM z_inner JOIN t ON true",
                "CREATE MATERIALIZED VIEW kept AS SELECT n FROM a_outer",
                "CREATE INDEX kept_n ON kept (n)",
                "CREATE VIEW untouched AS SELECT id FROM t",
                "COMMENT ON VIEW a_outer IS 'it''s; ours'",
                "COMMENT ON COLUMN z_inner.n IS 'count'",
                "GRANT SELECT (n) ON a_outer TO PUBLIC",
                "GRANT SELECT, UPDATE ON kept TO " + analyst + " WITH GRANT OPTION",
                "ALTER VIEW z_inner OWNER TO " + analyst,
                "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC");
        List<String> before = bench.query(VIEWS);

        Migration migration = bench.migrate("t", alter("n", "int", "bigint"), new Step.RenameColumn("n", "m"));

        assertThat(bench.query(VIEWS)).isEqualTo(before);
        assertThat(bench.query("SELECT n, pg_typeof(n) FROM kept")).containsExactly("5|bigint");
        assertThat(migration.hazards())
                .contains(new Hazard(
                        Hazard.Code.REBUILDS_VIEWS,
                        "Drops and makes again public.z_inner, public.a_outer, public.kept"));
    }

    @Test
    void aViewThatCannotComeBackChangesNothing() {
        bench.run("CREATE TABLE t (n int)", "CREATE VIEW v AS SELECT repeat('x', n) FROM t");

        assertFails(
                Reason.STATEMENT_FAILED,
                () -> bench.migrate("t", alter("n", "int", "bigint")),
                "The view public.v",
                "repeat");
        assertFails(
                Reason.STATEMENT_FAILED,
                () -> bench.migrate("t", new Step.DropColumn("n")),
                "The view public.v",
                "drop that view");

        assertThat(bench.observe("t").views()).hasSize(1);
        assertThat(bench.observe("t").columns().get(0).type().sql()).isEqualTo("integer");
    }

    @Test
    void aConversionThatWouldRoundIsRefused() {
        bench.run("CREATE TABLE t AS SELECT 1.25::numeric(8,2) AS n");
        assertFails(
                Reason.STATEMENT_FAILED,
                () -> bench.migrate("t", alter("n", "numeric(8,2)", "numeric(8,1)")),
                "would round");
        assertThat(bench.query("TABLE t")).containsExactly("1.25");
    }

    @Test
    void aBlockedChangeGivesUpAndNamesTheBlocker() throws SQLException {
        bench.run("CREATE TABLE t (id int)");
        Bench.Open reader = bench.begin("SELECT * FROM t");
        Step add = new Step.AddColumn(Column.optional("v", DIALECT.parse("int")));

        assertFails(Reason.LOCK_TIMEOUT, () -> bench.migrate("t", add), "public.t", reader.process());

        reader.run("COMMIT");
        bench.migrate("t", add);
        assertThat(bench.observe("t").column("v")).isPresent();
    }

    @Test
    void aTableThatIsLockedCanStillBeInspected() {
        bench.run("CREATE TABLE t (id int)");
        bench.begin("LOCK t");
        assertThat(bench.observe("t").columns()).hasSize(1);
    }

    @Test
    void aTableIsMeasuredUnderItsOwnExclusiveLock() {
        bench.run("CREATE TABLE t AS SELECT 1 AS id");
        try (SinkTransaction transaction = bench.transaction()) {
            transaction.migrate(DIALECT.migration(Bench.name("t"), null, List.of(new Step.RenameColumn("id", "n"))));
            assertThat(transaction.inspect(Bench.name("t"), false).bytes()).isPositive();
        }
    }

    @Test
    void droppedColumnsCountTowardsTheLimit() {
        bench.run(
                "CREATE TABLE t (id int"
                        + IntStream.range(0, 1550)
                                .mapToObj(i -> ", c" + i + " int")
                                .collect(joining()) + ")",
                "ALTER TABLE t "
                        + IntStream.range(0, 1550).mapToObj(i -> "DROP c" + i).collect(joining(", ")));

        assertThat(bench.migrate("t", new Step.AddColumn(Column.optional("v", DIALECT.parse("int"))))
                        .hazards())
                .anyMatch(hazard -> hazard.code() == Hazard.Code.COLUMN_LIMIT
                        && hazard.message().contains("1552 of the 1600"));
    }

    @Test
    void aSchemaThatExistsNeedsNoRightToCreateOne() {
        bench.run("REVOKE CREATE ON DATABASE " + bench.database.name() + " FROM " + bench.database.user());
        bench.migrate("t", new Step.CreateTable(List.of(Column.required("id", DIALECT.parse("int"))), List.of("id")));
        assertThat(bench.observe("t").key()).containsExactly("id");
    }

    private static Step alter(String column, String from, String to) {
        return new Step.AlterType(column, DIALECT.parse(from), DIALECT.parse(to));
    }
}
