package dev.schemahold.connectors.sqlserver;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.jdbcsource.dialect.LateCommits;
import dev.schemahold.connectors.jdbcsource.dialect.Moment;
import dev.schemahold.connectors.jdbcsource.dialect.Preflight;
import dev.schemahold.connectors.jdbcsource.dialect.SourceCatalog;
import dev.schemahold.connectors.jdbcsource.dialect.SourceDialect;
import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.session.ServerAddress;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.source.Snapshot;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One database of a SQL Server, read under snapshot isolation. */
public final class SqlServerDialect implements SourceDialect {
    private static final String THIS_DATABASE = " FROM sys.databases WHERE name = DB_NAME()";

    private static final String WRITERS =
            "SELECT transaction_id FROM sys.dm_tran_database_transactions WHERE database_id = DB_ID() AND database_transaction_begin_time IS NOT NULL";

    /** The transactions of other programs' statements, which may be about to write. */
    private static final String STATEMENTS = """
            SELECT r.transaction_id FROM sys.dm_exec_requests r JOIN sys.dm_exec_sessions s ON s.session_id = r.session_id
            WHERE r.database_id = DB_ID() AND r.transaction_id <> 0 AND s.is_user_process = 1 AND COALESCE(s.program_name, '') <> 'schemahold'""";

    /** The server makes {@code tempdb} again each time that it starts. */
    private static final String EPOCH = """
            SELECT (SELECT CONVERT(varchar(40), create_date, 121) FROM sys.databases WHERE name = 'tempdb'),
              (SELECT CONCAT(object_id, '/', CONVERT(varchar(40), create_date, 121)) FROM sys.objects WHERE object_id = OBJECT_ID(%s))""";

    private final ServerAddress address;
    private final SqlServerHost host;
    private final SqlServerSyntax syntax;

    public SqlServerDialect(Endpoint endpoint) {
        address = new ServerAddress(endpoint, SqlServerTypes.DIALECT, 1433, 1433);
        host = new SqlServerHost(address);
        syntax = new SqlServerSyntax(address.user());
    }

    public ServerAddress address() {
        return address;
    }

    @Override
    public SqlServerHost server() {
        return host;
    }

    @Override
    public SourceSyntax syntax() {
        return syntax;
    }

    @Override
    public SourceCatalog catalog() {
        return new SqlServerCatalog(syntax);
    }

    @Override
    public ServerReport describe(Session session) {
        boolean captures = session.text("SELECT CAST(is_cdc_enabled AS int)" + THIS_DATABASE)
                .equals("1");
        return new Preflight()
                .require(
                        () -> session.text("SELECT snapshot_isolation_state" + THIS_DATABASE)
                                .equals("1"),
                        Reason.SERVER_NOT_PREPARED,
                        "The database has no snapshots, which every mode that reads rows needs",
                        "Run: " + host.allowSnapshots())
                .require(
                        () -> captures,
                        Reason.SERVER_NOT_PREPARED,
                        "Change data capture is off",
                        "As a sysadmin, run: USE " + syntax.quote(address.database()) + "; EXEC sys.sp_cdc_enable_db")
                .require(
                        () -> !captures || !maxLsn(session).isEmpty(),
                        Reason.SERVER_NOT_PREPARED,
                        "Nothing has been captured yet",
                        "Start SQL Server Agent, and for each table run: EXEC sys.sp_cdc_enable_table @source_schema = N'SCHEMA', @source_name = N'TABLE', @role_name = NULL")
                .report("SQL Server " + session.text("SELECT CAST(SERVERPROPERTY('ProductVersion') AS varchar(40))"));
    }

    private String maxLsn(Session session) {
        return session.privileged(
                        "SELECT CONVERT(varchar(20), sys.fn_cdc_get_max_lsn(), 2)",
                        "how far changes have been captured",
                        "GRANT SELECT ON SCHEMA::cdc TO " + syntax.quote(address.user()))
                .get(0);
    }

    /** The replicas of a database share its broker's id. */
    @Override
    public String identity(Session session) {
        return session.text("SELECT CONCAT(service_broker_guid, '/', name)" + THIS_DATABASE);
    }

    /** Its position is the last LSN that had been captured before it began, in 20 hex digits. It may see later commits too. */
    @Override
    public Moment begin(Session session, TableName table, boolean settled) {
        String position = settled ? maxLsn(session) : "";
        session.set("SET TRANSACTION ISOLATION LEVEL SNAPSHOT", "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        session.begin();
        // The moment is that of the first read.
        session.texts("SELECT TOP (1) 1 FROM " + syntax.quote(table));
        return new Moment(position, "", false);
    }

    @Override
    public Snapshot.Epoch epoch(Session session, TableName table) {
        return session.query(EPOCH.formatted(syntax.literal(syntax.quote(table))), row -> {
                    String made = requireNonNullElse(row.getString(2), "");
                    return new Snapshot.Epoch(
                            requireNonNullElse(row.getString(1), ""), made, Map.of("table", made), "");
                })
                .get(0);
    }

    /** Statements are listed first, so that one which writes and ends meanwhile is found by its transaction. */
    @Override
    public LateCommits lateCommits() {
        return new LateCommits.Listed(session -> {
            LateCommits.requirePrimary(
                    session.text("SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS varchar(20))")
                            .equals("READ_WRITE"));
            String user = syntax.quote(address.user());
            String grant = "USE master; GRANT VIEW SERVER STATE TO " + user
                    + ", or in Azure SQL Database: GRANT VIEW DATABASE STATE TO " + user;
            Set<String> open = new HashSet<>(session.privileged(STATEMENTS, LateCommits.PURPOSE, grant));
            open.addAll(session.privileged(WRITERS, LateCommits.PURPOSE, grant));
            return open;
        });
    }
}
