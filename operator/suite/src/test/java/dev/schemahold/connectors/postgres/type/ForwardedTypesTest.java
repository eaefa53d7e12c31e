package dev.schemahold.connectors.postgres.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Rows that are forwarded in binary must be stored as those are that go as text. */
class ForwardedTypesTest extends OnEachVersion {
    @Test
    void eachTypeAndItsArrayIsForwardedExactlyOrNotAtAll() {
        List<Samples> types = Samples.all().stream()
                .filter(type -> type.since() <= version && !type.type().equals("aclitem"))
                .toList();
        EveryTypeTest.create(bench, types);
        EveryTypeTest.fill(bench, types);

        assertThat(forwardedExactly())
                .contains(
                        "bigint",
                        "numeric(8,2)",
                        "real",
                        "character(3)",
                        "bytea",
                        "jsonb",
                        "timestamp with time zone",
                        "text[]",
                        "uuid[]")
                .doesNotContain("money", "interval", "xml", "public.mood");
    }

    @Test
    void soAreSeededValues() {
        bench.run("""
        CREATE TABLE s AS SELECT g AS id,
          round(((random() - 0.5) * 10 ^ (g % 60 - 30))::numeric, g % 40) AS a,
          (random() - 0.5) * 10 ^ (g % 600 - 300) AS b,
          ((random() - 0.5) * 2 ^ (g % 64))::bigint AS c,
          to_timestamp((random() - 0.1) * 10 ^ (g % 13)) AS d,
          repeat(chr(1 + (random() * 50000)::int) || chr(1 + g % 127), CASE WHEN g % 100 = 0 THEN 40000 ELSE g END) AS e,
          float8send(random()) AS f
        FROM setseed(0.5), generate_series(1, 1000) g;
        ALTER TABLE s ADD PRIMARY KEY (id)""");

        assertThat(forwardedExactly()).hasSize(7);
    }

    @Test
    void aLimitGivesTheLastKeyAndALongKeyEndsTheExport() {
        bench.run(
                "CREATE TABLE s (a text, b date, PRIMARY KEY (a, b)); INSERT INTO s VALUES ('a', '2001-02-03'), ('b', 'infinity'), (repeat('c', 300), '2001-02-03')");
        SourceTable source = bench.table("s");
        try (Snapshot snapshot = bench.store.source().snapshot(source, false)) {
            List<Integer> counts = new ArrayList<>();
            List<String> last = snapshot.export(
                    new Selection(source.key(), new Selection.All(), source.key(), List.of(), 2),
                    rows -> counts.add(rows.count()));

            assertThat(last).containsExactly("b", "infinity");
            assertThat(counts).containsExactly(2);
            Bench.assertFails(
                    Reason.STATEMENT_FAILED,
                    () -> snapshot.export(
                            new Selection(source.key(), new Selection.All(), source.key(), last, 2),
                            rows -> counts.add(rows.count())),
                    "too large");
        }
    }

    @Test
    void theLastKeyIsSpelledAsAReadSpellsIt() {
        bench.run("""
        CREATE TABLE s (a bool, b int2, c int4, d int8, e text, f varchar(9), g char(4), h uuid, i date, j timestamp, k timestamptz,
            PRIMARY KEY (a, b, c, d, e, f, g, h, i, j, k));
        INSERT INTO s VALUES (true, -1, -70000, -9223372036854775808, E'é"\\\\\\n', '', 'a', gen_random_uuid(), '0044-03-15 BC', '-infinity',
            '2001-02-03 04:05:06.000007+08')""");
        SourceTable source = bench.table("s");
        Selection first = new Selection(source.key(), new Selection.All(), source.key(), List.of(), 1);

        try (Snapshot snapshot = bench.store.source().snapshot(source, false)) {
            assertThat(Row.of(snapshot.export(first, rows -> {})))
                    .isEqualTo(bench.read(source, first).get(0));
        }
    }

    @Test
    void aTableWithATypeThatHasNoBinaryFormTakesItsOtherColumnsAsText() {
        bench.run("CREATE TABLE d (id int, rights aclitem)");
        Target ids = bench.target("d", 1).key();

        assertThat(bench.<Optional<String>>commit(tx -> tx.encoding(ids))).isEmpty();
        bench.append(ids, Collections.nCopies(100, Row.of("7")));
        assertThat(bench.query("SELECT id FROM d")).hasSize(100);
    }

    /** Copies both ways those columns of the table s that can be forwarded, and gives their types. */
    private List<String> forwardedExactly() {
        bench.run("CREATE TABLE fast (LIKE s); CREATE TABLE general (LIKE s)");
        SourceTable source = bench.table("s");
        Target whole = bench.target("fast", 1);
        List<Integer> ids = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        Selection selection = new Selection(ids, new Selection.All(), source.key(), List.of(), 0);
        try (Snapshot snapshot = bench.store.source().snapshot(source, false);
                SinkTransaction tx = bench.transaction()) {
            for (int i = 0; i < whole.columns().size(); i++) {
                List<Integer> id = List.of(source.columns().get(i).id());
                Target one = new Target(whole.table(), whole.columns().subList(i, i + 1), 0);
                if (tx.encoding(one)
                        .filter(encoding -> snapshot.exports(id, encoding))
                        .isPresent()) {
                    ids.addAll(id);
                    columns.addAll(one.columns());
                }
            }
            snapshot.export(selection, rows -> tx.appendEncoded(new Target(whole.table(), columns, 1), rows));
            tx.commit();
        }
        bench.append(new Target(Bench.name("general"), columns, 1), bench.read(source, selection));

        String rows = "SELECT ROW(" + Sql.list(columns, Column::name) + ")::text FROM %s ORDER BY id";
        assertThat(bench.query(rows.formatted("fast")))
                .isNotEmpty()
                .isEqualTo(bench.query(rows.formatted("general")))
                .isEqualTo(bench.query(rows.formatted("s")));
        return columns.stream().map(column -> column.type().sql()).toList();
    }
}
