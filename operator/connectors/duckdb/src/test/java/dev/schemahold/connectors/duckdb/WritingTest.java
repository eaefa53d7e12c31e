package dev.schemahold.connectors.duckdb;

import static dev.schemahold.connectors.duckdb.Bench.T;
import static dev.schemahold.connectors.duckdb.Bench.assertFails;
import static dev.schemahold.connectors.duckdb.Bench.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WritingTest {
    @AutoClose
    private final Bench bench = new Bench();

    private Target keyed() {
        bench.end.execute(
                "CREATE TABLE t (id int PRIMARY KEY, s text, mine int DEFAULT 9); INSERT INTO t VALUES (1, 'a', 10), (2, 'b', 20)");
        return bench.target(1, "id", "s");
    }

    @Test
    void keyedWritesSeeEachOtherCountExactlyAndKeepOtherColumns() {
        Target target = keyed();
        bench.commit(tx -> {
            tx.append(target, rows("3|c"));
            tx.append(target, rows("4|d; 7|g; 8|h"));
            assertThat(tx.merge(target, rows("1|a; 2|null; 3|C; 5|e"))).isEqualTo(3);
            assertThat(tx.patch(target, rows("1|A; 3|C; 6|f"))).isEqualTo(1);
            assertThat(tx.delete(target.key(), rows("4; 4; 6"))).isEqualTo(1);
            assertThat(tx.deleteBetween(target.key(), Row.of("6"), Row.of("7"))).isEqualTo(1);
            assertThat(tx.move(target.key(), rows("1|5; 6|8"))).isEqualTo(1);
            tx.append(target, rows("1|again"));
            assertThat(tx.read(target, Query.where(target.key().columns(), rows("1; 4"))))
                    .isEqualTo(rows("1|again"));
            assertThat(tx.read(target, Query.all().page(target.columns(), List.of("3", "B"), 2)))
                    .isEqualTo(rows("3|C; 5|A"));
            assertThat(tx.read(target, Query.all().last(target.key().columns(), 1)))
                    .isEqualTo(rows("8|h"));
            assertThat(tx.countFilled(bench.target(0, "s"), 9)).isEqualTo(4);
        });
        assertThat(bench.rows()).isEqualTo("1|again|9; 2|null|20; 3|C|9; 5|A|10; 8|h|9");
    }

    @Test
    void onlyAWriteThatChangesARowCountsAsAChange() {
        Target target = keyed();
        bench.commit(tx -> {
            tx.merge(target, rows("1|a"));
            tx.delete(target.key(), rows("9"));
            assertThat(tx.hasChanges()).isFalse();
            tx.append(target, rows("3|c"));
            assertThat(tx.hasChanges()).isTrue();
            tx.settle();
            assertThat(tx.hasChanges()).isTrue();
        });
        bench.commit(tx -> {
            tx.patch(target, rows("1|A"));
            assertThat(tx.hasChanges()).isTrue();
        });
    }

    @Test
    void equalRowsAreChangedOneAtATime() {
        bench.end.execute(
                "CREATE TABLE t (a int, b text, mine int); INSERT INTO t VALUES (1, NULL, 5), (1, NULL, 5), (1, NULL, 5), (2, 'x', 6), (3, 'y', 7)");
        Target target = bench.target(0, "a", "b");
        bench.commit(tx -> {
            assertThat(tx.deleteOneEach(target, rows("1|null; 9|z"))).isEqualTo(1);
            assertThat(tx.takeOneEach(
                            target,
                            rows("9|z; 2|x; 2|x"),
                            bench.target(0, "mine").columns()))
                    .isEqualTo(rows("null; 6; null"));
            assertThat(tx.updateOneEach(target, rows("1|null|4|w; 9|z|5|v"))).isEqualTo(2);
            Stage stage = tx.stage(target);
            stage.add(rows("1|null; 1|null; 4|w; 5|v"));
            assertThat(stage.replace()).isEqualTo(2);
        });
        assertThat(bench.rows()).isEqualTo("1|null|5; 1|null|null; 4|w|5; 5|v|null");
    }

    @Test
    void aStageSweepsWithinItsBounds() {
        Target target = keyed();
        bench.commit(tx -> {
            tx.append(target, rows("3|null; 4|null"));
            Stage none = tx.stage(target.key());
            assertThat(none.unlisted(target.columns().get(1))).isEqualTo(2);
            assertThat(none.sweep(
                            new Stage.Bounds(target.columns().get(0), "2", "3"),
                            new Stage.Tombstone(target.columns().get(1), "it's gone")))
                    .isEqualTo(1);
            assertThat(none.sweep(new Stage.Bounds(target.columns().get(0), "4", null), null))
                    .isEqualTo(1);
            Stage all = tx.stage(target);
            all.add(rows("2|b; 3|it's gone; 6|f"));
            assertThat(all.replace()).isEqualTo(2);
        });
        assertThat(bench.rows()).isEqualTo("2|b|20; 3|it's gone|9; 6|f|9");
    }

    @Test
    void aRepeatedKeyFailsTheWholeTransactionAndIsNotQuoted() {
        bench.end.execute("CREATE TABLE t (id text PRIMARY KEY); INSERT INTO t VALUES ('secret')");
        Target target = bench.target(1, "id");
        try (SinkTransaction tx = bench.begin()) {
            tx.merge(target, rows("other"));
            tx.append(target, rows("secret"));
            assertFails(tx::settle, Reason.STATEMENT_FAILED, "main.t", "repeat a key");
            assertFails(tx::commit, Reason.STATEMENT_FAILED, "repeat a key");
        }
        assertThat(bench.rows()).isEqualTo("secret");
    }

    @Test
    void ofTwoThatReplaceOrAddOneRowOnlyOneCommits() {
        Target target = keyed();
        try (SinkTransaction first = bench.begin();
                SinkTransaction second = bench.begin();
                SinkTransaction third = bench.begin();
                SinkTransaction fourth = bench.begin()) {
            third.merge(target, rows("7|late"));
            fourth.merge(target, rows("3|secret"));
            assertThat(first.delete(target, rows("1|a"))).isEqualTo(1);
            first.append(target, rows("1|next; 3|first"));
            assertFails(() -> second.delete(target, rows("1|a")), Reason.LOCK_TIMEOUT, "Another transaction");
            first.commit();
            assertFails(() -> third.delete(target, rows("1|a")), Reason.LOCK_TIMEOUT, "Another transaction");
            assertFails(fourth::commit, Reason.STATEMENT_FAILED, "repeat a key");
        }
        assertThat(bench.rows()).isEqualTo("1|next|9; 2|b|20; 3|first|9");
    }

    @Test
    void aColumnThatSomeoneRetypedIsNotConvertedTo() {
        Target target = keyed();
        bench.end.execute("ALTER TABLE t ALTER s TYPE int USING 0");
        assertFails(
                () -> bench.commit(tx -> tx.append(target, rows("3|1.5"))),
                Reason.DESTINATION_CHANGED,
                "s is INTEGER, not VARCHAR");
    }

    @Test
    void manyRowsAndLongKeysArrive() {
        bench.end.execute("CREATE TABLE t (id text PRIMARY KEY, s text)");
        Target target = bench.target(1, "id", "s");
        bench.commit(tx -> {
            IntStream.range(0, 12_000).forEach(i -> tx.append(target, List.of(Row.of("k" + i, "v".repeat(1000)))));
            tx.append(target, List.of(Row.of("k".repeat(200_000), "")));
        });
        assertThat(bench.show("SELECT count(*), sum(length(s)), max(length(id)) FROM t"))
                .isEqualTo("12001|12000000|200000");
    }

    @Test
    void aKeyIsWidenedByACopyThatKeepsWhatTheTableHad() {
        bench.end.execute("""
            CREATE TABLE t (gone int, id int PRIMARY KEY, "a,""(b" int DEFAULT 3 CHECK ("a,""(b" < 50), twice bigint AS (id * 2), u text COLLATE nocase UNIQUE);
            INSERT INTO t VALUES (0, 1, 1, 'x'); CREATE INDEX i ON t ("a,""(b"); CREATE INDEX j ON t (gone);
            COMMENT ON TABLE t IS 'it''s'; COMMENT ON COLUMN t.id IS 'key'; CREATE VIEW v AS SELECT id FROM t""");
        Target before = bench.target(1, "id", "a,\"(b");
        Migration migration = bench.migration(
                new Step.DropColumn("gone"),
                new Step.RenameColumn("a,\"(b", "n"),
                new Step.AlterType("id", before.columns().get(0).type(), Bench.DIALECT.parse("bigint")));
        assertThat(migration.hazards())
                .extracting(Hazard::code)
                .containsExactly(Hazard.Code.REWRITES_TABLE, Hazard.Code.REMOVES_DATA);
        bench.commit(tx -> {
            tx.merge(before, rows("1|2"));
            tx.migrate(migration);
            tx.append(new Target(T, List.of(tx.writable(T).get(0).column()), 1), rows("5000000000"));
        });
        assertThat(bench.rows()).isEqualTo("1|2|2|x; 5000000000|3|10000000000|null");
        assertThat(bench.show("SELECT sql, comment FROM duckdb_tables()"))
                .contains("CHECK((n < 50))", "UNIQUE(u)", "COLLATE nocase", "|it's");
        assertThat(bench.show("SELECT index_name, expressions FROM duckdb_indexes()"))
                .isEqualTo("i|[n]");
        assertThat(bench.show("SELECT comment FROM duckdb_columns() WHERE column_name = 'id' AND table_name = 't'"))
                .isEqualTo("key");
        assertThat(bench.show("SELECT max(id) FROM v")).isEqualTo("5000000000");
    }

    @Test
    void alteringInPlaceKeepsTheWritesBeforeIt() {
        Target target = keyed();
        Target mine = bench.target(1, "id", "mine");
        Migration migration = bench.migration(
                new Step.AlterType("mine", mine.columns().get(1).type(), Bench.DIALECT.parse("bigint")),
                new Step.DropColumn("s"),
                new Step.AddColumn(new Column("d", Bench.DIALECT.parse("text"), true, "it's")),
                new Step.RenameColumn("id", "k"),
                new Step.SetDefault("mine", "4"));
        assertThat(migration.sql()).allMatch(sql -> sql.startsWith("ALTER"));
        bench.commit(tx -> {
            tx.merge(mine, rows("1|11; 3|33"));
            tx.delete(target.key(), rows("2"));
            tx.migrate(migration);
            tx.append(new Target(T, List.of(tx.writable(T).get(0).column()), 1), rows("2"));
        });
        assertThat(bench.rows()).isEqualTo("1|11|it's; 2|4|it's; 3|33|it's");
    }

    @Test
    void aMigrationIsUndoneWithItsTransaction() {
        keyed();
        try (SinkTransaction tx = bench.begin()) {
            tx.migrate(
                    bench.migration(new Step.SetKey(List.of("s")), new Step.RenameTable(new TableName("other", "u"))));
            assertThat(tx.has(T)).isFalse();
            assertThat(tx.inspect(new TableName("other", "u"), true).key()).containsExactly("s");
        }
        assertThat(bench.table().key()).containsExactly("id");
        assertThat(bench.rows()).isEqualTo("1|a|10; 2|b|20");
    }

    @Test
    void aConversionIsExactOrChangesNothing() {
        // The type, the value, the new type, and the value then or nothing.
        for (String line : List.of(
                "decimal(5,2)|1.25|decimal(5,1)|",
                "decimal(5,2)|1.20|decimal(5,1)|1.2",
                "text|1.5|int|",
                "text|007|int|",
                "text|7|int|7",
                "text|secret|int|",
                "text|1.5|decimal(5,2)|1.50",
                "text|1.555|decimal(5,2)|",
                "int|16777217|float|",
                "int|1000000|float|1e+06",
                "double|0.1|float|",
                "double|0.5|float|0.5",
                "double|2.5|int|",
                "double|0.1|decimal(30,20)|0.10000000000000000000",
                "timestamp|2020-01-01 01:00:00|date|",
                "boolean|t|text|t",
                "double|1e+15|text|1e+15",
                "text|é|blob|\\xc3a9")) {
            String[] parts = line.split("\\|", -1);
            bench.end.execute("CREATE OR REPLACE TABLE t (v " + parts[0] + "); INSERT INTO t VALUES ('" + parts[1]
                    + "'), (NULL)");
            Migration migration = bench.migration(
                    new Step.AlterType("v", Bench.DIALECT.parse(parts[0]), Bench.DIALECT.parse(parts[2])));
            if (parts[3].isEmpty()) {
                assertFails(
                        () -> bench.commit(tx -> tx.migrate(migration)),
                        Reason.STATEMENT_FAILED,
                        "does not convert exactly");
            } else {
                bench.commit(tx -> tx.migrate(migration));
            }
            bench.commit(tx -> assertThat(
                            tx.read(bench.target(0, "v"), Query.all()).stream().map(row -> row.text(0)))
                    .as(line)
                    .containsExactlyInAnyOrder(parts[parts[3].isEmpty() ? 1 : 3], null));
        }
    }

    @Test
    void everyTypeGivesBackTheTextThatItWasGiven() {
        for (String line : List.of(
                "boolean|t|f",
                "tinyint|-128|127",
                "bigint|-9223372036854775808|9223372036854775807",
                "ubigint|0|18446744073709551615",
                "hugeint|-170141183460469231731687303715884105728",
                "decimal(4,4)|-0.0099|0.0000",
                "decimal(18,2)|-9999999999999999.99",
                "decimal(38,10)|-9999999999999999999999999999.9999999999|-0.0000000001|1.0000000000",
                "decimal(38,38)|0.10000000000000000000000000000000000000",
                "float|0.1|1e-45|3.4028235e+38|100000|1e+06|-1.6777216e+07|NaN|-Infinity|0",
                "double|5e-324|0.0001|1e-05|1.7976931348623157e+308|100000000000000|1.5e+15|1e+16|Infinity|NaN",
                "date|4713-01-01 BC|0001-12-31 BC|1582-10-10|5874897-12-31|infinity|-infinity",
                "time|24:00:00|00:00:00.000001",
                "interval|-838:59:59.5|00:00:00|720:00:00",
                "timestamp|4713-01-01 00:00:00.123 BC|1969-12-31 23:59:59.999999|294246-12-31 23:59:59.999999|-infinity",
                "timestamptz|0001-01-01 00:00:00+00 BC|1582-10-10 00:00:00.5+00|294246-12-31 23:59:59.999999+00|infinity",
                "uuid|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                "blob|\\x|\\x00ff5c",
                "text||a |a|A|x\0y|'\"\\😀|?; --",
                "json|{\"a\":  1.0}")) {
            String[] parts = line.split("\\|", -1);
            List<Row> values = Arrays.stream(parts).skip(1).map(Row::of).toList();
            Target target = new Target(
                    new TableName("a \"b", parts[0]), List.of(Column.required("v'", Bench.DIALECT.parse(parts[0]))), 1);
            bench.commit(tx -> {
                tx.migrate(Bench.DIALECT.migration(
                        target.table(),
                        null,
                        List.of(new Step.CreateTable(
                                target.columns(), parts[0].equals("interval") ? List.of() : target.names()))));
                tx.append(target, values);
            });
            bench.commit(tx -> {
                assertThat(tx.read(target, Query.where(target.columns(), values)).stream()
                                .map(row -> row.text(0)))
                        .containsExactlyInAnyOrder(Arrays.copyOfRange(parts, 1, parts.length));
                values.forEach(value -> assertThat(tx.deleteBetween(target, value, value))
                        .as(value.text(0))
                        .isEqualTo(1));
            });
        }
    }
}
