package dev.schemahold.connectors.cockroachdb;

import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.connectors.jdbcsource.dialect.LateCommits;
import dev.schemahold.connectors.jdbcsource.dialect.Moment;
import dev.schemahold.connectors.jdbcsource.dialect.Preflight;
import dev.schemahold.connectors.jdbcsource.dialect.SourceCatalog;
import dev.schemahold.connectors.jdbcsource.dialect.SourceDialect;
import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.postgres.PostgresWireCatalog;
import dev.schemahold.connectors.jdbcsource.postgres.PostgresWireServer;
import dev.schemahold.connectors.jdbcsource.postgres.PostgresWireSyntax;
import dev.schemahold.connectors.jdbcsource.session.Diagnosis;
import dev.schemahold.connectors.jdbcsource.session.Server;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.source.Snapshot;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One database of a CockroachDB cluster. It is read as of a time, so that a read neither restarts nor keeps a writer waiting. */
public final class CockroachDialect implements SourceDialect {
    private static final List<String> SETTINGS = List.of(
            "SET default_transaction_isolation = 'serializable'",
            "SET default_transaction_use_follower_reads = off",
            "SET transaction_timeout = 0");

    /** A commit may be stamped by a clock that is ahead of this node's, by at most the cluster's offset. That is half a second by default. */
    private static final String OUTWAIT_CLOCKS = "SELECT pg_sleep(0.5)";

    /** A node that did not answer has a row with no transaction. */
    private static final String OPEN =
            "SELECT txn_id FROM [SHOW ALL CLUSTER TRANSACTIONS] WHERE txn_id IS NULL OR (application_name <> 'schemahold' AND application_name NOT LIKE '$ internal%')";

    /** A table gets a new primary index when it is truncated. */
    private static final String EPOCH = """
            SELECT c.oid::text || '/' || i.indexrelid::text FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_index i ON i.indrelid = c.oid AND i.indisprimary WHERE\s""";

    private static final String IDENTITY =
            "SELECT crdb_internal.cluster_id()::text || '/' || oid::text FROM pg_catalog.pg_database WHERE datname = current_database()";

    private final PostgresAddress address;
    private final SourceSyntax syntax;

    public CockroachDialect(Endpoint endpoint) {
        address = new PostgresAddress(endpoint, List.of(CockroachTypes.DIALECT, "postgresql", "postgres"), 26257)
                .verifyingByDefault();
        syntax = new PostgresWireSyntax(address.user());
    }

    public PostgresAddress address() {
        return address;
    }

    @Override
    public Server server() {
        return new PostgresWireServer("CockroachDB", address, SETTINGS, CockroachDialect::diagnose);
    }

    private static @Nullable Diagnosis diagnose(SQLException error) {
        String words = String.valueOf(error.getMessage());
        if (words.contains("must be after replica GC threshold")) {
            return new Diagnosis(
                    Reason.STATEMENT_FAILED,
                    "the versions that a read needed have been removed",
                    "Raise the table's gc.ttlseconds above the time that a read takes");
        }
        return "42704".equals(error.getSQLState()) && words.contains("default_transaction_use_follower_reads")
                ? new Diagnosis(
                        Reason.INVALID_CONNECTION,
                        "it is not CockroachDB",
                        "For PostgreSQL, use a Connection of type postgres")
                : null;
    }

    @Override
    public SourceSyntax syntax() {
        return syntax;
    }

    /** The columns of hash-sharded and expression indexes are the server's own. */
    @Override
    public SourceCatalog catalog() {
        return new PostgresWireCatalog(
                syntax,
                CockroachTypes::codec,
                "k.condef",
                column -> column.matches("crdb_internal_(.+_shard_[0-9]+|idx_expr.*)"));
    }

    @Override
    public ServerReport describe(Session session) {
        return new Preflight()
                .require(
                        () -> session.privileged(
                                        "SHOW CLUSTER SETTING kv.rangefeed.enabled",
                                        "whether rangefeeds are on",
                                        grantSystem("VIEWCLUSTERSETTING"))
                                .get(0)
                                .startsWith("t"),
                        Reason.SERVER_NOT_PREPARED,
                        "Rangefeeds are off",
                        "Run: SET CLUSTER SETTING kv.rangefeed.enabled = true")
                .report(session.text("SELECT version()").replaceFirst("(?s) \\(.*", ""));
    }

    private String grantSystem(String privilege) {
        return "GRANT SYSTEM " + privilege + " TO " + syntax.quote(address.user());
    }

    /** Newer versions give the cluster's id only to a session that asks for their internals. */
    @Override
    public String identity(Session session) {
        try {
            return session.text(IDENTITY);
        } catch (Failure failure) {
            if (failure.reason() != Reason.PERMISSION_DENIED) {
                throw failure;
            }
            session.set("SET allow_unsafe_internals = on", "RESET allow_unsafe_internals");
            return session.text(IDENTITY);
        }
    }

    /** Its position is the cluster's timestamp, as a changefeed spells one. It sees exactly the commits at or before that. */
    @Override
    public Moment begin(Session session, TableName table, boolean settled) {
        if (settled) {
            session.execute(OUTWAIT_CLOCKS);
        }
        String time = new BigDecimal(session.text("SELECT cluster_logical_timestamp()")).toPlainString();
        session.begin();
        session.execute("SET TRANSACTION AS OF SYSTEM TIME '" + time + "'");
        return new Moment(settled ? time : "", "", true);
    }

    @Override
    public Snapshot.Epoch epoch(Session session, TableName table) {
        String ids = session.text(EPOCH + syntax.among("n.nspname", "c.relname", List.of(table)));
        return new Snapshot.Epoch("", ids, Map.of("table", ids), "");
    }

    @Override
    public LateCommits lateCommits() {
        return new LateCommits.Listed(session -> {
            List<String> open = session.privileged(OPEN, LateCommits.PURPOSE, grantSystem("VIEWACTIVITYREDACTED"));
            if (open.contains("")) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "A node of CockroachDB did not list its open transactions",
                        Problem.RETRIED);
            }
            // The snapshot that follows must see those that have ended.
            session.execute(OUTWAIT_CLOCKS);
            return Set.copyOf(open);
        });
    }
}
