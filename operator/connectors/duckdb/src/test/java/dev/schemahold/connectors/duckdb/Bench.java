package dev.schemahold.connectors.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.testkit.suite.DuckDbEnd;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A file, the connector's client for it, and a way to look at it without the connector. */
final class Bench implements AutoCloseable {
    static final TableName T = new TableName("main", "t");
    static final Dialect DIALECT = new DuckDbConnector().dialect();

    final DuckDbEnd end = new DuckDbEnd();
    final DatabaseClient client = new DuckDbConnector().open(end.endpoint());

    SinkTransaction begin() {
        return client.sink().begin(null, Duration.ofMillis(300));
    }

    void commit(Consumer<SinkTransaction> work) {
        try (SinkTransaction tx = begin()) {
            work.accept(tx);
            tx.commit();
        }
    }

    ObservedTable table() {
        return client.sink().inspect(List.of(T)).get(T);
    }

    Target target(int keySize, String... names) {
        return new Target(
                T,
                Arrays.stream(names)
                        .map(name -> table().column(name).orElseThrow().column())
                        .toList(),
                keySize);
    }

    Migration migration(Step... steps) {
        return DIALECT.migration(T, table(), List.of(steps));
    }

    String show(String sql) {
        return end.query(sql).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
                .collect(joining("; "));
    }

    String rows() {
        return show("FROM t ORDER BY ALL");
    }

    /** Rows as {@link #show} gives them. */
    static List<Row> rows(String text) {
        return Arrays.stream(text.split("; "))
                .map(row -> Row.of(Arrays.stream(row.split("\\|"))
                        .map(cell -> cell.equals("null") ? null : cell)
                        .toArray(String[]::new)))
                .toList();
    }

    static void assertFails(Runnable work, Reason reason, String... pieces) {
        assertThatThrownBy(work::run).isInstanceOfSatisfying(Failure.class, failure -> {
            assertThat(failure.reason() + " " + failure.getMessage())
                    .startsWith(reason.toString())
                    .contains(pieces);
            assertThat(failure.getMessage() + failure.getCause()).doesNotContain("secret");
        });
    }

    @Override
    public void close() {
        client.close();
        end.close();
    }
}
