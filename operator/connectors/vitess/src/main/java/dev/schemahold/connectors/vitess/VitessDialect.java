package dev.schemahold.connectors.vitess;

import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.jdbcsource.dialect.LateCommits;
import dev.schemahold.connectors.jdbcsource.dialect.Moment;
import dev.schemahold.connectors.jdbcsource.dialect.Preflight;
import dev.schemahold.connectors.jdbcsource.dialect.SourceCatalog;
import dev.schemahold.connectors.jdbcsource.dialect.SourceDialect;
import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.mysql.MySqlWireCatalog;
import dev.schemahold.connectors.jdbcsource.mysql.MySqlWireServer;
import dev.schemahold.connectors.jdbcsource.mysql.MySqlWireSyntax;
import dev.schemahold.connectors.jdbcsource.session.Diagnosis;
import dev.schemahold.connectors.jdbcsource.session.Server;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.sql.mysql.MySqlAddress;
import dev.schemahold.connectors.vitess.cdc.VStreamUrl;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.source.Snapshot;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One VTGate. It has no snapshot across shards and ends a transaction after some seconds, so each read is a query of its own, which is
 * consistent within each shard.
 */
public final class VitessDialect implements SourceDialect {
    static final String TYPE = "vitess";

    private static final int UNKNOWN_VARIABLE = 1193;

    /** In any other workload a result is cut off at some thousands of rows. */
    private static final List<String> STREAMING = List.of("SET workload = 'olap'");

    /** The shadow tables of schema changes, and dropped tables that wait to be purged. */
    private static final Pattern INTERNAL = Pattern.compile("_vt_.+|_.+_(vrepl|gho|ghc|del|new|old)");

    private final MySqlAddress address;
    private final int grpcPort;
    private final List<String> settings;

    public VitessDialect(Endpoint endpoint) {
        this(endpoint, STREAMING);
    }

    /** With no settings, MySQL can stand in. */
    VitessDialect(Endpoint endpoint, List<String> settings) {
        this.settings = settings;
        VStreamUrl url = VStreamUrl.of(endpoint);
        grpcPort = url.port();
        address = new MySqlAddress(url.sql(), List.of(TYPE, "mysql"), MySqlAddress.Tls.VERIFY_IDENTITY);
        if (address.tls() == MySqlAddress.Tls.PREFERRED) {
            throw DatabaseUrl.invalid(
                    "ssl-mode=PREFERRED is not allowed for Vitess", "Remove it, or use REQUIRED or DISABLED");
        }
        if (address.database().isEmpty()) {
            throw DatabaseUrl.invalid("The URL names no keyspace", "Write vitess://USER@HOST:3306/KEYSPACE");
        }
    }

    /** Zero when the URL names none. */
    public int grpcPort() {
        return grpcPort;
    }

    public MySqlAddress address() {
        return address;
    }

    @Override
    public Server server() {
        return new MySqlWireServer("Vitess", address, settings, VitessDialect::diagnose);
    }

    /** Most of VTGate's own errors have one number. */
    static @Nullable Diagnosis diagnose(SQLException error) {
        String words = String.valueOf(error.getMessage()).replaceFirst("(?s)Sql: .*", "");
        if (error.getErrorCode() == UNKNOWN_VARIABLE && words.contains("workload")) {
            return new Diagnosis(
                    Reason.INVALID_CONNECTION, "it is not Vitess", "For MySQL, use a Connection of type mysql");
        } else if (words.contains("code = PermissionDenied")) {
            return Diagnosis.DENIED;
        } else if (words.matches(
                "(?s).*(no healthy tablet|code = Unavailable|is not serving|reparent operation in progress|being resharded).*")) {
            return Diagnosis.unreachable("a shard is not serving");
        }
        return words.matches("(?s).*(VT05004|table \\S+ not found).*") ? Diagnosis.NO_TABLE : null;
    }

    @Override
    public SourceSyntax syntax() {
        return new MySqlWireSyntax(address.user());
    }

    @Override
    public SourceCatalog catalog() {
        return new MySqlWireCatalog(INTERNAL.asMatchPredicate());
    }

    @Override
    public ServerReport describe(Session session) {
        return new Preflight()
                .require(
                        () -> session.text("SELECT @@GLOBAL.binlog_format").equals("ROW"),
                        Reason.SERVER_NOT_PREPARED,
                        "The binary log has statements, and not rows",
                        "On each tablet's MySQL, run: SET PERSIST binlog_format = 'ROW'")
                .require(
                        () -> session.text("SELECT @@GLOBAL.binlog_row_image").equals("FULL"),
                        Reason.SERVER_NOT_PREPARED,
                        "The binary log leaves out columns",
                        "On each tablet's MySQL, run: SET PERSIST binlog_row_image = 'FULL'")
                .report("Vitess, as MySQL " + session.text("SELECT VERSION()"));
    }

    /** A cluster has no id, and its servers change places. So it is known by its address. */
    @Override
    public String identity(Session session) {
        session.text("SELECT 1");
        return Digests.of(16, List.of(address.toString().toLowerCase(Locale.ROOT)));
    }

    /** It has no position: only the log knows where each shard stands. */
    @Override
    public Moment begin(Session session, TableName table, boolean settled) {
        if (!session.text("SELECT @@time_zone").equals("+00:00")) {
            throw MySqlWireSyntax.settingsIgnored();
        }
        return new Moment("", "", false);
    }

    /** Any one shard answers, and each has its own ids and times. So nothing shows that a table was emptied. */
    @Override
    public Snapshot.Epoch epoch(Session session, TableName table) {
        return new Snapshot.Epoch("", "", Map.of(), "");
    }

    @Override
    public LateCommits lateCommits() {
        return MySqlWireSyntax.UNCOMMITTED_ROWS;
    }
}
