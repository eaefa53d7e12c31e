package dev.schemahold.connectors.oracle;

import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.jdbcsource.session.Diagnosis;
import dev.schemahold.connectors.jdbcsource.session.Server;
import dev.schemahold.connectors.jdbcsource.session.ServerAddress;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import oracle.jdbc.datasource.impl.OracleDataSource;
import org.jspecify.annotations.Nullable;

/** The way to one service, by the thin driver. */
public final class OracleHost implements Server {
    /** Keys are compared by their bytes, whatever the JVM's locale has told the server. */
    private static final List<String> SETTINGS = List.of(
            "ALTER SESSION SET TIME_ZONE = '+00:00'",
            "ALTER SESSION SET NLS_SORT = BINARY NLS_COMP = BINARY NLS_CALENDAR = GREGORIAN NLS_NUMERIC_CHARACTERS = '.,'");

    private final ServerAddress address;

    OracleHost(ServerAddress address) {
        if (!address.database().matches("[\\w.$#-]+")) {
            throw DatabaseUrl.invalid("The URL must end in the name of a service, such as /ORCLPDB1", "Correct it");
        }
        if (address.tls() == ServerAddress.Tls.REQUIRE) {
            throw DatabaseUrl.invalid(
                    "Oracle's certificate is always checked, so sslmode=require is not allowed",
                    "Remove it, and give the certificate in tls.caFrom");
        }
        this.address = address;
    }

    @Override
    public String name() {
        return "Oracle at " + address;
    }

    /** A whole descriptor, so that the driver looks up no name in a file or a directory. */
    public String jdbcUrl() {
        return "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(PROTOCOL=" + (isEncrypted() ? "TCPS" : "TCP") + ")(HOST="
                + address.host() + ")(PORT=" + address.port() + "))(CONNECT_DATA=(SERVICE_NAME=" + address.database()
                + ")))";
    }

    /** All that the driver needs beside the URL and the authority. */
    public Properties properties() {
        Properties properties = new Properties();
        properties.setProperty("user", address.user());
        properties.setProperty("password", address.password());
        properties.setProperty("v$session.program", "schemahold");
        properties.setProperty("oracle.net.CONNECT_TIMEOUT", "10000");
        properties.setProperty("oracle.net.OUTBOUND_CONNECT_TIMEOUT", "30000");
        properties.setProperty("oracle.net.keepAlive", "true");
        properties.setProperty("oracle.jdbc.timezoneAsRegion", "false");
        properties.setProperty("oracle.jdbc.fanEnabled", "false");
        // On a first failure it would log a trace of the connection.
        properties.setProperty("oracle.jdbc.diagnostic.enableDiagnoseFirstFailure", "false");
        if (isEncrypted()) {
            properties.setProperty("oracle.net.ssl_server_dn_match", "true");
        } else {
            properties.setProperty("oracle.net.encryption_client", "REQUESTED");
            properties.setProperty("oracle.net.crypto_checksum_client", "REQUESTED");
        }
        return properties;
    }

    private boolean isEncrypted() {
        return address.tls() != ServerAddress.Tls.DISABLE;
    }

    @Override
    public Connection connect() throws SQLException {
        OracleDataSource source = new OracleDataSource();
        source.setURL(jdbcUrl());
        source.setConnectionProperties(properties());
        if (isEncrypted()) {
            source.setSSLContext(trust());
        }
        return Sessions.prepared(source.getConnection(), SETTINGS);
    }

    private SSLContext trust() throws SQLException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], Authorities.trusting(address.authority()), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new SQLException(e);
        }
    }

    @Override
    public @Nullable Diagnosis diagnose(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1005, 1017, 28000, 28001, 28040 -> Diagnosis.LOGIN;
            case 1045 ->
                new Diagnosis(
                        Reason.AUTHENTICATION_FAILED,
                        "the user may not log in",
                        "Run: GRANT CREATE SESSION TO " + address.user());
            case 12505, 12514 ->
                new Diagnosis(
                        Reason.UNREACHABLE,
                        "the listener knows no such service",
                        "Start the database, or correct the URL");
            case 17954, 17965, 17966, 17967 -> Diagnosis.untrusted("its certificate is not trusted for that host");
            case 1031, 41900 ->
                new Diagnosis(
                        Reason.PERMISSION_DENIED,
                        "the user lacks a privilege",
                        "Grant it SELECT on the table, and for mode cdc FLASHBACK too");
            case 942 -> Diagnosis.NO_TABLE;
            case 904, 1410, 1466, 8103, 8176 -> Diagnosis.ALTERED;
            case 54, 60, 1591, 4021 -> Diagnosis.LOCKED;
            case 1555, 8180, 22924 ->
                new Diagnosis(
                        Reason.STATEMENT_FAILED,
                        "the undo that a read needed has been overwritten",
                        "Raise UNDO_RETENTION above the time that a read takes");
            case 1652, 4030, 4031, 4036 -> Diagnosis.EXHAUSTED;
            case 18, 20, 28, 1033, 1034, 1089, 1109, 3113, 3114, 12516, 12519, 12520, 12528 ->
                Diagnosis.unreachable("it is starting, stopping or full, or ended the session");
            case 12170, 12537, 12541, 17002, 17008, 17410, 17800, 17820, 17902 ->
                new Diagnosis(
                        Reason.UNREACHABLE,
                        "the connection could not be made, or was lost",
                        "Check that it is running and takes " + (isEncrypted() ? "TLS " : "")
                                + "connections at that address");
            case 17868 -> Diagnosis.unreachable("the host name is not known");
            default -> null;
        };
    }
}
