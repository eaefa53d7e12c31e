package dev.schemahold.connectors.oracle;

import static java.util.stream.Collectors.toMap;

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
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One Oracle database, read in read-only transactions, or as of an SCN where a log goes on from there. */
public final class OracleDialect implements SourceDialect {
    private static final String STATEMENTS = """
            SELECT inst_id || '/' || sid || '/' || serial# || '/' || sql_id || '/' || sql_exec_id FROM gv$session
            WHERE type = 'USER' AND status = 'ACTIVE' AND sql_exec_id IS NOT NULL AND NVL(program, '-') <> 'schemahold'
              AND NOT (state = 'WAITING' AND wait_class = 'Idle')""";

    /** A segment gets another id when it is truncated or moved. */
    private static final String SEGMENTS = """
            SELECT NVL(subobject_name, '-'), object_id || '/' || data_object_id FROM all_objects
            WHERE object_type IN ('TABLE', 'TABLE PARTITION', 'TABLE SUBPARTITION') AND\s""";

    private static final List<String> MINING_PRIVILEGES = List.of("LOGMINING", "SELECT ANY TRANSACTION");
    private static final List<String> MINING_ROLES = List.of("SELECT_CATALOG_ROLE", "EXECUTE_CATALOG_ROLE");

    private final ServerAddress address;
    private final OracleHost host;
    private final SourceSyntax syntax;

    public OracleDialect(Endpoint endpoint) {
        address = new ServerAddress(endpoint, OracleTypes.DIALECT, 2484, 1521);
        host = new OracleHost(address);
        syntax = new OracleSyntax(address.user());
    }

    public ServerAddress address() {
        return address;
    }

    @Override
    public OracleHost server() {
        return host;
    }

    @Override
    public SourceSyntax syntax() {
        return syntax;
    }

    @Override
    public SourceCatalog catalog() {
        return new OracleCatalog(syntax);
    }

    @Override
    public ServerReport describe(Session session) {
        List<String> granted =
                session.texts("SELECT privilege FROM session_privs UNION ALL SELECT role FROM session_roles");
        List<String> missing = Stream.concat(MINING_PRIVILEGES.stream(), MINING_ROLES.stream())
                .filter(right -> !granted.contains(right))
                .toList();
        return new Preflight()
                .require(
                        () -> database(session, "log_mode").equals("ARCHIVELOG"),
                        Reason.SERVER_NOT_PREPARED,
                        "The redo log is not archived",
                        "As SYSDBA, run: SHUTDOWN IMMEDIATE; STARTUP MOUNT; ALTER DATABASE ARCHIVELOG; ALTER DATABASE OPEN")
                .require(
                        () -> !database(session, "supplemental_log_data_min").equals("NO"),
                        Reason.SERVER_NOT_PREPARED,
                        "Supplemental logging is off",
                        "Run: ALTER DATABASE ADD SUPPLEMENTAL LOG DATA")
                .require(
                        missing::isEmpty,
                        Reason.PERMISSION_DENIED,
                        "The user may not mine the log",
                        "Run: GRANT " + String.join(", ", missing) + " TO " + address.user())
                .report("Oracle "
                        + session.text(
                                "SELECT version_full FROM product_component_version WHERE product LIKE 'Oracle%'"));
    }

    private String database(Session session, String column) {
        return dictionary(session, "SELECT " + column + " FROM v$database", "the database's state")
                .get(0);
    }

    private List<String> dictionary(Session session, String query, String purpose) {
        return session.privileged(query, purpose, "GRANT SELECT_CATALOG_ROLE TO " + address.user());
    }

    @Override
    public String identity(Session session) {
        return session.text(
                "SELECT SYS_CONTEXT('USERENV', 'DBID') || '/' || SYS_CONTEXT('USERENV', 'CON_NAME') FROM dual");
    }

    /** Its position is an SCN, in decimal digits. It sees exactly the transactions that committed at or before that. */
    @Override
    public Moment begin(Session session, TableName table, boolean settled) {
        if (settled) {
            String scn = new BigInteger(database(session, "TO_CHAR(current_scn)")).toString();
            return new Moment(scn, "AS OF SCN " + scn, false);
        }
        session.begin();
        session.execute("SET TRANSACTION READ ONLY");
        return new Moment("", "", false);
    }

    /** A database that is restored or flashed back begins a new incarnation. */
    @Override
    public Snapshot.Epoch epoch(Session session, TableName table) {
        Map<String, String> segments = session
                .query(
                        SEGMENTS + syntax.among("owner", "object_name", List.of(table)),
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, String::concat));
        return new Snapshot.Epoch(
                database(session, "TO_CHAR(resetlogs_change#)"), segments.getOrDefault("-", ""), segments, "");
    }

    /** Statements are listed first, so that one which writes and ends meanwhile is found by its transaction. */
    @Override
    public LateCommits lateCommits() {
        return new LateCommits.Listed(session -> {
            LateCommits.requirePrimary(session.text("SELECT SYS_CONTEXT('USERENV', 'DATABASE_ROLE') FROM dual")
                    .equals("PRIMARY"));
            Set<String> open = new HashSet<>();
            dictionary(session, STATEMENTS, LateCommits.PURPOSE).forEach(id -> open.add(LateCommits.STATEMENT + id));
            open.addAll(dictionary(session, "SELECT RAWTOHEX(xid) FROM gv$transaction", LateCommits.PURPOSE));
            return open;
        });
    }
}
