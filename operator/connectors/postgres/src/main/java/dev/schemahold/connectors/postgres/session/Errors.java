package dev.schemahold.connectors.postgres.session;

import dev.schemahold.connectors.jdbc.Advice;
import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.ConstraintConflict;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Turns the driver's exceptions into failures. The server quotes values in many messages, in any language, so its words
 * are kept only for the kinds of error that are known to name objects alone. The driver's exception is never a cause.
 */
public final class Errors {
    public static final String UNDEFINED_TABLE = "42P01";
    public static final String UNDEFINED_SCHEMA = "3F000";
    public static final String UNDEFINED_DATABASE = "3D000";
    public static final String UNDEFINED_OBJECT = "42704";
    static final String PROTOCOL_VIOLATION = "08P01";
    static final String SYNTAX_ERROR = "42601";
    public static final String TOO_LARGE = "54000";
    public static final String IN_USE = "55006";
    public static final String UNIQUE_VIOLATION = "23505";

    private static final String INTERNAL = "XX000";
    private static final String NOT_NULL_VIOLATION = "23502";
    private static final String RAISED = "a trigger or function raised an error";
    private static final Pattern NAMES_ONLY =
            Pattern.compile("(08|0A|23|25|28|2B|3D|3F|40|53|54|55|57|58)...|42(?!601|602|622)...");
    private static final Set<String> DETAIL_NAMES_ONLY = Set.of("0A000", "2BP01", "42501", "55000");
    private static final Map<String, String> DESCRIPTIONS = Map.of(
            "22001", "a value is too long for its column",
            "22003", "a number is out of range for its column",
            "22007", "a value is not a valid date or time",
            "22008", "a date or time is out of range",
            "22021", "a value is not valid in the database's encoding",
            "22023", "a value or a setting is not valid",
            "22026", "a value has the wrong length for its column",
            "22P02", "a value is not valid for its type",
            "22P05", "a value has a character that the database's encoding lacks",
            "42601", "a value or a statement has a syntax error");

    private Errors() {}

    /** Whether the server gave one of these SQLSTATE codes. */
    public static boolean is(Failure failure, String... states) {
        return failure.getCause() instanceof SQLException cause
                && Arrays.asList(states).contains(cause.getSQLState());
    }

    /** Whether a catalog was being read, and someone dropped one of its objects meanwhile. Reading it again will do. */
    public static boolean isDroppedWhileRead(Failure failure) {
        return is(failure, INTERNAL) && !failure.reason().needsPerson();
    }

    /** That failure, which takes the same reason at a source as any other change there that a read gives way to. */
    public static Problem droppedWhileRead(boolean atSource) {
        return new Problem(
                atSource ? Reason.LOCK_TIMEOUT : Reason.DESTINATION_CHANGED,
                "An object in the " + (atSource ? "source" : "destination")
                        + " was dropped while its definition was being read",
                Problem.RETRIED);
    }

    static Failure translate(SQLException error, PostgresAddress address, boolean atSource) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        ServerErrorMessage server = error instanceof PSQLException psql ? psql.getServerErrorMessage() : null;
        String said = server == null ? driverWords(error) : serverWords(state, server);
        boolean dropped = server != null && isDroppedWhileRead(state, server);
        Problem problem = dropped
                ? droppedWhileRead(atSource)
                : explain(state, said, server == null && isAboutTls(error), address);
        SQLException cause = new SQLException(said, state);
        cause.setStackTrace(error.getStackTrace());
        if (server != null && state.startsWith("23") && server.getSchema() != null && server.getTable() != null) {
            TableName table = new TableName(server.getSchema(), server.getTable());
            cause.initCause(
                    server.getConstraint() == null || state.equals(NOT_NULL_VIOLATION)
                            ? ConstraintConflict.notNull(table, String.valueOf(server.getColumn()))
                            : ConstraintConflict.named(table, server.getConstraint()));
        }
        return new Failure(problem, cause);
    }

    /** The functions that print a definition do not keep to the query's snapshot. These messages are never translated. */
    private static boolean isDroppedWhileRead(String state, ServerErrorMessage server) {
        String message = String.valueOf(server.getMessage());
        return state.equals(INTERNAL)
                && (message.startsWith("cache lookup failed")
                        || message.startsWith("could not open relation with OID"));
    }

    private static Problem explain(String state, String said, boolean tls, PostgresAddress address) {
        String at = "PostgreSQL at " + address;
        if (tls) {
            return new Problem(
                    Reason.INVALID_CONNECTION,
                    "Cannot make a trusted connection to " + at + ": " + said,
                    "Check sslmode, the host name, tls.caFrom and any tls.certFrom");
        }
        if (state.startsWith("28") || state.equals("08004")) {
            return new Problem(
                    Reason.AUTHENTICATION_FAILED,
                    at + " did not let " + address.user() + " in: " + said,
                    "Check the user, its password or certificate, and pg_hba.conf");
        }
        if (said.equals("query_wait_timeout")) {
            return new Problem(
                    Reason.UNREACHABLE,
                    "The pooler at " + address + " had no session free",
                    "Give its pool more, and at least three for a destination");
        }
        if (state.startsWith("08") || state.startsWith("57P") || state.equals("53300") || state.equals("25P03")) {
            return new Problem(
                    Reason.UNREACHABLE,
                    "Cannot reach " + at + ": " + said,
                    "Check that it is running and takes connections at that address");
        }
        String refused = at + " refused: " + said;
        return switch (state) {
            case UNDEFINED_DATABASE ->
                new Problem(Reason.INVALID_CONNECTION, refused, "Create the database, or correct the URL");
            case "42501" ->
                new Problem(Reason.PERMISSION_DENIED, refused, "Grant that privilege to " + Sql.quote(address.user()));
            case "25006" ->
                new Problem(Reason.SERVER_NOT_PREPARED, refused, "Point the Connection at a primary that takes writes");
            case "55P03", "40P01", "40001" ->
                new Problem(Reason.LOCK_TIMEOUT, at + " gave up waiting for a lock: " + said, Problem.RETRIED);
            default -> new Problem(Reason.STATEMENT_FAILED, refused + " (SQLSTATE " + state + ")", advice(state, said));
        };
    }

    private static String advice(String state, String said) {
        if (said.equals(RAISED) || state.startsWith("23")) {
            return Advice.RULE;
        }
        if (state.equals(TOO_LARGE)) {
            return "Drop or change an index of yours, leave columns out with excludeColumns, or shorten the row at the source, as it is too large for its table or an index there";
        }
        if (state.equals("22021") || state.equals("22P05")) {
            return "Look in the Pipeline for a name, default or held value with a character that this database's encoding lacks";
        }
        if (state.matches("(22|42)...") && !state.equals("42710")) {
            return Advice.STATEMENT;
        }
        return state.matches("(53|58|XX)...") ? Advice.SERVER : Advice.UNKNOWN;
    }

    private static String serverWords(String state, ServerErrorMessage server) {
        // A trigger can raise any code with any words.
        boolean raised = server.getFile() != null && server.getFile().startsWith("pl");
        if (raised) {
            return RAISED;
        }
        if (!NAMES_ONLY.matcher(state).matches()) {
            return DESCRIPTIONS.getOrDefault(state, "an error whose text may quote a value");
        }
        String detail = DETAIL_NAMES_ONLY.contains(state) ? server.getDetail() : null;
        return server.getMessage() + (detail == null ? "" : " (" + detail.replace("\n", "; ") + ")");
    }

    private static String driverWords(SQLException error) {
        Throwable cause = error.getCause();
        if (cause instanceof UnknownHostException) {
            return "the host name is not known";
        }
        String words = String.valueOf(
                cause instanceof IOException && cause.getMessage() != null ? cause.getMessage() : error.getMessage());
        return words.endsWith(".") ? words.substring(0, words.length() - 1) : words;
    }

    /** A server that does not take the client's certificate says so by an alert. */
    private static boolean refusesClient(SQLException error) {
        return error.getCause() instanceof SSLHandshakeException alert
                && String.valueOf(alert.getMessage()).matches(".*alert: .*(certificate|unknown_ca).*");
    }

    private static boolean isAboutTls(SQLException error) {
        String message = String.valueOf(error.getMessage());
        return (error.getCause() instanceof SSLHandshakeException handshake
                        && handshake.getCause() instanceof GeneralSecurityException)
                || refusesClient(error)
                || message.contains("hostnameverifier")
                || message.contains("does not support SSL");
    }
}
