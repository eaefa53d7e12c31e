package dev.schemahold.connectors.postgres.destination;

import static dev.schemahold.connectors.postgres.Bench.DIALECT;
import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static dev.schemahold.connectors.postgres.Bench.rows;
import static dev.schemahold.connectors.postgres.Bench.show;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.state.Leases;
import dev.schemahold.spi.state.StateStore;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest extends OnEachVersion {
    @Test
    void mergingWritesOnlyRowsThatDifferAndKeepsOtherColumns() {
        bench.run(
                "CREATE TABLE t (id int PRIMARY KEY, n numeric, j json, mine text)",
                "INSERT INTO t VALUES (1, 1.0, '{}', 'a'), (2, 1.0, '{}', 'b')");
        Target all = bench.target("t", 1);
        Target target = new Target(all.table(), all.columns().subList(0, 3), 1);

        assertThat(bench.<Long>commit(t -> t.merge(target, rows("1|1.0|{}", "2|1.00|{}", "3|~|~"))))
                .isEqualTo(2);
        assertThat(bench.<Long>commit(t -> t.patch(target, rows("3|7|[]", "4|8|[]"))))
                .isEqualTo(1);
        assertThat(bench.<Long>commit(t -> t.merge(target.key(), rows("1", "5"))))
                .isEqualTo(1);

        assertThat(bench.query("TABLE t ORDER BY 1"))
                .containsExactly("1|1.0|{}|a", "2|1.00|{}|b", "3|7|[]|~", "5|~|~|~");
    }

    @Test
    void aMovedRowTakesThePlaceOfAnotherOnlyWhenItExists() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY, s text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (4, 'd')");
        Target key = bench.target("t", 1).key();

        assertThat(bench.<Long>commit(t -> t.move(key, rows("1|2", "3|4")))).isEqualTo(1);

        assertThat(bench.query("TABLE t ORDER BY 1")).containsExactly("2|a", "4|d");
        assertThat(bench.<Long>commit(t -> t.delete(key, rows("4", "9")))).isEqualTo(1);
    }

    @Test
    void withNoKeyOneCopyGoesForEachDeletedRow() {
        bench.run(
                "CREATE TABLE t (n int, p point)",
                "INSERT INTO t VALUES (1, NULL), (1, NULL), (1, NULL), (2, '(1,2)')");
        Target target = bench.target("t", 0);

        assertThat(bench.<Long>commit(t -> t.deleteOneEach(target, rows("1|~", "1|~", "2|(1,2)", "3|~"))))
                .isEqualTo(3);

        assertThat(bench.query("TABLE t")).containsExactly("1|~");
    }

    @Test
    void aKeylessRowThatSomeoneUpdatesDuringItsDeleteIsNotSkipped() {
        bench.run("CREATE TABLE t (n int, mine int)", "INSERT INTO t VALUES (1, 0)");
        Target all = bench.target("t", 0);
        Target target = new Target(all.table(), all.columns().subList(0, 1), 0);
        Bench.Open other = bench.begin("UPDATE t SET mine = 1");
        CompletableFuture<Void> commit = CompletableFuture.runAsync(() -> {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !bench.query(
                                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                            .isEmpty());
            other.run("COMMIT");
        });

        try (SinkTransaction patient = bench.store.sink().begin(null, Duration.ofMinutes(1))) {
            assertFails(Reason.DESTINATION_CHANGED, () -> patient.deleteOneEach(target, rows("1")), "tried again");
        }

        commit.join();
        assertThat(bench.<Long>commit(t -> t.deleteOneEach(target, rows("1")))).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void replacingWritesOnlyTheDifference(int keySize) {
        bench.run("CREATE TABLE t (id int, s text)", "INSERT INTO t VALUES (1, 'same'), (2, 'old'), (3, 'gone')");
        Target target = bench.target("t", keySize);

        assertThat(replace(target, "1|same", "2|~", "4|new")).isPositive();
        assertThat(replace(target, "1|same", "2|~", "4|new")).isZero();

        assertThat(bench.query("TABLE t ORDER BY 1")).containsExactly("1|same", "2|~", "4|new");
    }

    @Test
    void replacingRefusesRowsThatShareAKey() {
        bench.run("CREATE TABLE t (id int, s text)");
        assertFails(Reason.INVALID_STREAM, () -> replace(bench.target("t", 1), "1|a", "1|b"), "the same id");
    }

    @Test
    void sweepingStaysWithinItsBoundsAndCanMarkInstead() {
        bench.run(
                "CREATE TABLE t (id int PRIMARY KEY, gone text)",
                "INSERT INTO t SELECT generate_series(1, 5)",
                "UPDATE t SET gone = 'earlier' WHERE id = 5");
        Target target = bench.target("t", 1);

        bench.commit(transaction -> {
            Stage stage = transaction.stage(target.key());
            stage.add(rows("3"));
            assertThat(stage.sweep(new Stage.Bounds(target.columns().get(0), "2", "4"), null))
                    .isEqualTo(2);
            return stage.sweep(null, new Stage.Tombstone(target.columns().get(1), "now"));
        });

        assertThat(bench.query("TABLE t ORDER BY 1")).containsExactly("1|now", "3|~", "5|earlier");
    }

    @Test
    void readsPageThroughMatchingRows() {
        bench.run(
                "CREATE TABLE t (a text, n int)",
                "INSERT INTO t SELECT a, n FROM unnest('{x,y,z}'::text[]) a, generate_series(1, 3) n");
        Target target = bench.target("t", 2);
        List<Column> first = target.first(1).columns();

        try (SinkTransaction transaction = bench.transaction()) {
            assertThat(show(transaction.read(
                            target, Query.where(first, rows("x", "z")).page(target.columns(), List.of("x", "2"), 2))))
                    .containsExactly("x|3", "z|1");
            assertThat(show(transaction.read(
                            target,
                            Query.where(first, rows("y"))
                                    .last(target.columns(), 1)
                                    .locked())))
                    .containsExactly("y|3");
            assertThat(transaction.read(target, Query.where(first, List.of()))).isEmpty();
        }
    }

    @Test
    void nothingStaysWithoutACommit() {
        bench.run("CREATE TABLE t (id int)");
        Target target = bench.target("t", 1);
        try (SinkTransaction transaction = bench.transaction()) {
            transaction.merge(target, rows("1"));
            transaction.append(target, rows("2"));
        }
        assertThat(bench.query("TABLE t")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE t ALTER n TYPE numeric(8,1)", "ALTER TABLE t DROP n", "DROP TABLE t"})
    void aTableThatChangedTakesNoWrite(String change) {
        bench.run("CREATE TABLE t (id int, n numeric(8,2))");
        Target target = bench.target("t", 1);
        bench.run(change);

        assertFails(Reason.DESTINATION_CHANGED, () -> bench.commit(t -> t.merge(target, rows("1|1.25"))), "public.t");
        assertFails(Reason.DESTINATION_CHANGED, () -> bench.append(target, rows("1|1.25")));
        assertFails(Reason.DESTINATION_CHANGED, () -> replace(target, "1|1.25"));
    }

    @Test
    void errorsQuoteNoValue() {
        bench.run(
                "CREATE TABLE t (s text PRIMARY KEY CHECK (s <> 'secret-1'), n int)",
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE unique_violation USING MESSAGE = NEW.s; END $$",
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.n = 9) EXECUTE FUNCTION f()");
        Target target = bench.target("t", 1);
        for (List<Row> bad :
                List.of(rows("secret-1|1"), rows("secret-2|1", "secret-2|2"), rows("a|secret-3"), rows("secret-4|9"))) {
            for (Runnable write :
                    List.<Runnable>of(() -> bench.append(target, bad), () -> bench.commit(t -> t.merge(target, bad)))) {
                StringWriter trace = new StringWriter();
                assertFails(Reason.STATEMENT_FAILED, write, "public.t").printStackTrace(new PrintWriter(trace));
                assertThat(trace.toString()).doesNotContain("secret-");
            }
        }
    }

    @Test
    void namesAndDefaultsStayText() {
        String odd = "a\"b'; ? {d '1'} $1 \\ %s é";
        Column key = Column.required(odd, DIALECT.parse("text"));
        Column other = new Column("c0", DIALECT.parse("text"), true, odd);
        bench.migrate(odd, new Step.CreateTable(List.of(key, other), List.of(odd)));
        Target target = bench.target(odd, 1);

        bench.commit(t -> t.merge(target.key(), List.of(Row.of(odd))));

        assertThat(bench.<List<Row>>commit(t -> t.read(target, Query.all()))).containsExactly(Row.of(odd, odd));
        assertThat(bench.read(
                        bench.table(odd),
                        Selection.of(List.of(1, 2), new Selection.Keys(List.of(1), List.of(List.of(odd))))))
                .containsExactly(Row.of(odd, odd));
    }

    @Test
    void theWidestTableCanBeMerged() {
        bench.run("CREATE TABLE t ("
                + IntStream.range(0, 1600).mapToObj(i -> "c" + i + " smallint").collect(joining(", ")) + ")");
        Target target = bench.target("t", 1);
        String same = "|1".repeat(1598);

        bench.commit(t -> t.merge(target, rows("1" + same + "|1")));
        bench.commit(t -> t.merge(target, rows("1" + same + "|2")));

        assertThat(bench.query("SELECT c1599 FROM t")).containsExactly("2");
    }

    @Test
    void aLeaseHasOneHolderAndTheNextEndsTheWritesOfTheLast() {
        bench.run("CREATE TABLE t (id int)");
        Target target = bench.target("t", 1);
        StateStore first = bench.store.stateStore();
        try (DatabaseClient second = Bench.open(bench.database.url());
                SinkTransaction stale = bench.store.sink().begin("flow", Duration.ofSeconds(1))) {
            stale.merge(target, rows("1"));
            Leases.Lease taken = second.stateStore().lease("flow");

            assertThat(taken.isHeld()).isTrue();
            assertThat(first.lease("flow")).isNull();
            assertThat(second.stateStore().lease("flow")).isNull();
            assertFails(Reason.UNREACHABLE, stale::commit);

            taken.close();
            assertThat(taken.isHeld()).isFalse();
            assertThat(first.lease("flow")).isNotNull();
        }
        assertThat(bench.query("TABLE t")).isEmpty();
    }

    @Test
    void aLeaseIsLostWithItsConnection() {
        Leases.Lease lease = bench.store.stateStore().lease("flow");
        bench.run(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'schemahold' AND datname = current_database()");

        await().until(() -> !lease.isHeld());

        assertThat(bench.store.stateStore().lease("flow")).isNotNull();
    }

    private long replace(Target target, String... rows) {
        return bench.commit(transaction -> {
            Stage stage = transaction.stage(target);
            stage.add(rows(rows));
            return stage.replace();
        });
    }
}
