package dev.schemahold.connectors.embedded;

import dev.schemahold.connectors.jdbcsource.JdbcConnector;
import dev.schemahold.connectors.jdbcsource.JdbcSource;
import dev.schemahold.connectors.jdbcsource.PostgresTestDialect;
import dev.schemahold.connectors.jdbcsource.dialect.Moment;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** PostgreSQL through the shared JDBC source and Debezium's connector, which only tests use. */
public final class DebeziumPostgres extends JdbcConnector<PostgresTestDialect> {
    static final String TYPE = "debezium-postgres";

    public DebeziumPostgres() {
        super(TYPE, PostgresTestDialect::new, Logs::new);
    }

    private static final class Logs extends EmbeddedLogs<PostgresTestLog.Place> {
        private final PostgresTestDialect dialect;
        private final JdbcSource source;
        private final Map<String, ChangeLog> captures = new ConcurrentHashMap<>();

        Logs(PostgresTestDialect dialect, JdbcSource source) {
            super(new PostgresTestLog(dialect, "none"), source);
            this.dialect = dialect;
            this.source = source;
        }

        @Override
        public ChangeLog named(String name) {
            return captures.computeIfAbsent(name, absent -> new Capture(dialect, source, name));
        }

        /** A transaction that wrote the table before it was published would be in neither the snapshot nor the log. */
        @Override
        public Moment settle(Session session, SourceTable table, Supplier<Moment> begin) {
            try (Session waiting = source.sessions().own()) {
                waiting.execute("BEGIN; SET LOCAL lock_timeout = '1s'; LOCK "
                        + dialect.syntax().quote(table.name()) + " IN SHARE MODE; COMMIT");
            }
            return begin.get();
        }
    }

    /** Unlike the other servers, PostgreSQL logs only the tables that a capture names. */
    private static final class Capture extends EmbeddedLog<PostgresTestLog.Place> {
        private final PostgresTestDialect dialect;
        private final JdbcSource source;
        private final String name;

        Capture(PostgresTestDialect dialect, JdbcSource source, String name) {
            super(new PostgresTestLog(dialect, name), source);
            this.dialect = dialect;
            this.source = source;
            this.name = name;
        }

        @Override
        public String create() {
            drop();
            try (Session session = source.sessions().pooled()) {
                session.execute("CREATE PUBLICATION " + name);
            }
            return super.create();
        }

        @Override
        public Following follow(List<Followed> tables) {
            Map<String, Problem> refused = super.follow(tables).refused();
            try (Session session = source.sessions().pooled()) {
                List<TableName> published = session.query(
                        "SELECT schemaname, tablename FROM pg_publication_tables WHERE pubname = '" + name + "'",
                        row -> new TableName(row.getString(1), row.getString(2)));
                tables.stream()
                        .map(Followed::table)
                        .filter(table -> !refused.containsKey(table.id()) && !published.contains(table.name()))
                        .forEach(table -> session.execute("ALTER PUBLICATION " + name + " ADD TABLE "
                                + dialect.syntax().quote(table.name())));
            }
            return new Following(Set.of(), refused);
        }

        /** A row that is found by other columns than its primary key must be logged whole. */
        @Override
        public Map<String, Problem> refusals(List<Followed> tables) {
            Map<String, Problem> refused = new HashMap<>(super.refusals(tables));
            try (Session session = source.sessions().pooled()) {
                List<TableName> whole = session.query(
                        "SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relreplident = 'f'",
                        row -> new TableName(row.getString(1), row.getString(2)));
                tables.stream()
                        .filter(each ->
                                each.key().isEmpty() || !each.table().key().containsAll(each.key()))
                        .filter(each -> !whole.contains(each.table().name()))
                        .forEach(each -> refused.put(
                                each.table().id(),
                                new Problem(
                                        Reason.TABLE_NOT_PREPARED,
                                        "its old rows are not logged",
                                        "Set its REPLICA IDENTITY FULL")));
            }
            return refused;
        }

        @Override
        public void drop() {
            try (Session session = source.sessions().pooled()) {
                PostgresTestLog.whenFree(session, name, "pg_drop_replication_slot(slot_name)");
                session.execute("DROP PUBLICATION IF EXISTS " + name);
            }
        }
    }
}
