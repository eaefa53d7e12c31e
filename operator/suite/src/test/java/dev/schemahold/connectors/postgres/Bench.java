package dev.schemahold.connectors.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** A new database, and the connector's store on it. */
public final class Bench implements AutoCloseable {
    public static final Dialect DIALECT = new PostgresConnector().dialect();

    public final Database database;
    public final DatabaseClient store;
    private final List<Connection> others = new ArrayList<>();

    public Bench(int version) {
        this(PostgresServer.shared(version).createDatabase());
    }

    public Bench(Database database) {
        this.database = database;
        store = open(database.url());
    }

    public static DatabaseClient open(String url) {
        return new PostgresConnector().open(new Endpoint("postgres", url, null, null));
    }

    public static TableName name(String table) {
        return new TableName("public", table);
    }

    /** Rows written as cells between bars, with ~ for NULL. */
    public static List<Row> rows(String... rows) {
        return Arrays.stream(rows)
                .map(row -> Row.of(Arrays.stream(row.split("\\|", -1))
                        .map(cell -> cell.equals("~") ? null : cell)
                        .toArray(String[]::new)))
                .toList();
    }

    /** The same form, with ? for a cell that was not sent. */
    public static String show(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> row.isUnsent(i) ? "?" : row.isNull(i) ? "~" : row.text(i))
                .collect(joining("|"));
    }

    public static List<String> show(List<Row> rows) {
        return rows.stream().map(Bench::show).toList();
    }

    public static Failure assertFails(Reason reason, Runnable work, String... words) {
        Failure failure = assertThrows(Failure.class, work::run);
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
        Arrays.stream(words).forEach(word -> assertThat(failure.getMessage()).contains(word));
        return failure;
    }

    public static List<Integer> ids(SourceTable table) {
        return table.columns().stream().map(SourceColumn::id).toList();
    }

    public void run(String... statements) {
        database.execute(statements);
    }

    public List<String> query(String sql) {
        return database.query(sql).stream()
                .map(row -> show(Row.of(row.toArray(String[]::new))))
                .toList();
    }

    /** Runs statements in a transaction that stays open. */
    public Open begin(String sql) {
        try {
            Connection connection = database.connect();
            others.add(connection);
            return new Open(connection).run("BEGIN; " + sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public SourceTable table(String table) {
        return store.source()
                .catalog(List.of(TablePattern.of(name(table))), Set.of())
                .get(0);
    }

    public List<Row> read(SourceTable table, Selection selection) {
        List<Row> rows = new ArrayList<>();
        try (Snapshot snapshot = store.source().snapshot(table, false)) {
            snapshot.read(selection, rows::add);
        }
        return rows;
    }

    public ObservedTable observe(String table) {
        return store.sink().inspect(List.of(name(table))).get(name(table));
    }

    /** All the table's columns, the first so many as its key. */
    public Target target(String table, int keySize) {
        return new Target(
                name(table),
                observe(table).columns().stream()
                        .map(column -> Column.optional(column.name(), column.type()))
                        .toList(),
                keySize);
    }

    public SinkTransaction transaction() {
        return store.sink().begin(null, Duration.ofMillis(200));
    }

    public <T> T commit(Function<SinkTransaction, T> work) {
        try (SinkTransaction transaction = transaction()) {
            T result = work.apply(transaction);
            transaction.commit();
            return result;
        }
    }

    public void append(Target target, List<Row> rows) {
        commit(transaction -> {
            transaction.append(target, rows);
            return rows;
        });
    }

    public Migration migrate(String table, Step... steps) {
        return commit(transaction -> {
            Migration migration =
                    DIALECT.migration(name(table), transaction.inspect(name(table), true), List.of(steps));
            transaction.migrate(migration);
            return migration;
        });
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : others) {
            connection.close();
        }
        store.close();
        database.close();
    }

    /** Somebody else's session. */
    public record Open(Connection connection) {
        public Open run(String sql) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
                return this;
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        public String process() throws SQLException {
            return "process " + connection.unwrap(PGConnection.class).getBackendPID();
        }
    }

    public static String show(ChangeEvent.RowChanged event) {
        return event.change().operation().name().toLowerCase(Locale.ROOT) + " "
                + Stream.of(event.change().before(), event.change().after())
                        .filter(Objects::nonNull)
                        .map(Bench::show)
                        .collect(joining(" to "));
    }
}
