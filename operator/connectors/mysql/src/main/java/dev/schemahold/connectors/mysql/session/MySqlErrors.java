package dev.schemahold.connectors.mysql.session;

import dev.schemahold.connectors.jdbc.Advice;
import dev.schemahold.connectors.sql.mysql.MySqlAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.ConstraintConflict;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * Turns the driver's exceptions into failures. The server quotes values in many messages, so its words are kept only for
 * the errors that are known to name objects alone. The driver's exception is never a cause.
 */
public final class MySqlErrors {
    public static final int UNKNOWN_DATABASE = 1049;
    public static final int UNKNOWN_COLUMN = 1054;
    public static final int UNKNOWN_THREAD = 1094;
    public static final int UNKNOWN_TABLE = 1146;

    private static final Set<Integer> LOGIN = Set.of(1045, 1129, 1130, 1251, 1698, 1820, 1862, 3118, 3159, 4151);
    private static final Set<Integer> DENIED = Set.of(1044, 1095, 1142, 1143, 1227, 1370);
    private static final Set<Integer> LOCKS = Set.of(1205, 1213, 1412, 3572);
    private static final Set<Integer> GONE = Set.of(1040, 1053, 1203, 1226, 1317, 1927, 4031);
    private static final Set<Integer> READ_ONLY = Set.of(1290, 1792, 1836);
    private static final Set<Integer> RULES = Set.of(1048, 1062, 1217, 1364, 1451, 1452, 1644, 3819, 4025);
    private static final Set<Integer> RESOURCES = Set.of(3, 1021, 1030, 1037, 1038, 1041, 1114, 1153, 1197, 1206);
    /** The index, column or constraint that an error names. */
    private static final Pattern CULPRIT = Pattern.compile(
            "(?s).*' for key '(.*)'|.*?(?:Column|Field) '(.*)' (?:cannot be null|doesn't have a default value)|.*?Check constraint '(.*)' is violated.*|.*?CONSTRAINT `(.*?)` failed.*");

    /** The database, the table and the name of the foreign key that an error names. */
    private static final Pattern FOREIGN_KEY =
            Pattern.compile("\\(`((?:[^`]|``)++)`\\.`((?:[^`]|``)++)`, CONSTRAINT `((?:[^`]|``)++)` FOREIGN KEY");

    private static final Pattern PLUGIN = Pattern.compile("(?:requested plugin \\(|plugin type was = )'(\\w+)'");
    private static final Set<Integer> NAMES_ONLY = Set.of(
            1005,
            1021,
            1025,
            1030,
            1048,
            1049,
            1050,
            1054,
            1059,
            1060,
            1067,
            1068,
            1070,
            1071,
            1074,
            1075,
            1091,
            1101,
            1102,
            1103,
            1114,
            1117,
            1118,
            1138,
            1146,
            1153,
            1166,
            1170,
            1171,
            1193,
            1197,
            1217,
            1263,
            1264,
            1265,
            1347,
            1364,
            1381,
            1406,
            1451,
            1452,
            1553,
            1665,
            1701,
            1828,
            1829,
            1832,
            1833,
            3105,
            3108,
            3730,
            3750,
            3780,
            3819,
            3959,
            4025,
            // Those of indexes, constraints, expressions and views.
            1061,
            1072,
            1214,
            1215,
            1222,
            1239,
            1280,
            1283,
            1305,
            1349,
            1351,
            1356,
            1628,
            1629,
            1822,
            1824,
            1826,
            1830,
            1846,
            1901,
            3102,
            3106,
            3107,
            3109,
            3734,
            3757,
            3758,
            3767,
            3770,
            3812,
            3813,
            3814,
            3818,
            3820,
            3822,
            3823,
            3837);
    private static final Map<Integer, String> DESCRIPTIONS = Map.of(
            1062, "a unique index already has a value",
            1064, "a statement has a syntax error",
            1292, "a value is not valid for its type",
            1366, "a value is not valid for its column or its character set",
            1416, "a value is not a valid geometry",
            1525, "a value is not valid for its type",
            1644, "a trigger raised an error",
            3140, "a value is not valid JSON");

    private MySqlErrors() {}

    /** Whether the server gave one of these error numbers. */
    public static boolean is(Failure failure, int... codes) {
        return failure.getCause() instanceof SQLException cause
                && Arrays.stream(codes).anyMatch(code -> code == cause.getErrorCode());
    }

    /** Where a write to this table broke a rule, adds the rule's name to the failure's causes. */
    public static void nameConflict(Failure failure, TableName table) {
        if (failure.getCause() instanceof SQLException cause
                && cause.getNextException() != null
                && cause.getCause() == null) {
            String name = String.valueOf(cause.getNextException().getMessage());
            // MySQL puts its table's name before an index's.
            String own = cause.getErrorCode() == 1062 && name.startsWith(table.name() + ".")
                    ? name.substring(table.name().length() + 1)
                    : name;
            cause.initCause(
                    cause.getErrorCode() == 1048 || cause.getErrorCode() == 1364
                            ? ConstraintConflict.notNull(table, name)
                            : ConstraintConflict.named(table, own));
        }
    }

    static Failure translate(SQLException error, MySqlAddress address) {
        int code = error.getErrorCode();
        // A trigger can raise any number with any words, but only under a state of its own choosing.
        boolean raised = String.valueOf(error.getSQLState()).startsWith("45");
        boolean safe = !raised
                && (code <= 0
                        || Stream.of(LOGIN, DENIED, LOCKS, GONE, READ_ONLY, NAMES_ONLY)
                                .anyMatch(codes -> codes.contains(code)));
        String said = safe ? words(error) : DESCRIPTIONS.getOrDefault(code, "an error whose text may quote a value");
        Problem problem = explain(error, raised ? 1644 : code, said, address);
        SQLException cause = new SQLException(said, error.getSQLState(), code);
        cause.setStackTrace(error.getStackTrace());
        Matcher key = FOREIGN_KEY.matcher(said);
        if (safe && RULES.contains(code) && key.find()) {
            cause.initCause(ConstraintConflict.named(
                    new TableName(key.group(1).replace("``", "`"), key.group(2).replace("``", "`")),
                    key.group(3).replace("``", "`")));
        }
        Matcher culprit = CULPRIT.matcher(String.valueOf(error.getMessage()));
        if (!raised && RULES.contains(code) && culprit.matches()) {
            cause.setNextException(new SQLException(IntStream.rangeClosed(1, culprit.groupCount())
                    .mapToObj(culprit::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow()));
        }
        return new Failure(problem, cause);
    }

    private static Problem explain(SQLException error, int code, String said, MySqlAddress address) {
        String at = "MySQL at " + address;
        String refused = at + " refused: " + said;
        Matcher plugin = PLUGIN.matcher(said);
        if (plugin.find()) {
            // For a user that does not exist, MySQL asks for a plugin at random.
            return new Problem(
                    Reason.AUTHENTICATION_FAILED,
                    at + " wants " + address.user() + " to log in with " + plugin.group(1)
                            + ", which Schemahold does not support",
                    "If that user exists, have it IDENTIFIED WITH caching_sha2_password, or on MariaDB VIA ed25519");
        } else if (said.contains("RSA public key")) {
            return new Problem(
                    Reason.INVALID_CONNECTION,
                    at + " takes this user's password only over TLS or under its public key",
                    "Use TLS, or add allowPublicKeyRetrieval=true to the URL");
        } else if (code <= 0 && isAboutTls(error)) {
            return new Problem(
                    Reason.INVALID_CONNECTION,
                    "Cannot make a trusted connection to " + at + ": " + said,
                    "Check ssl-mode, the host name and tls.caFrom");
        } else if (LOGIN.contains(code)) {
            return new Problem(
                    Reason.AUTHENTICATION_FAILED,
                    at + " did not let " + address.user() + " in: " + said,
                    "Check the user, its password or certificate, and the hosts that it may come from");
        } else if (GONE.contains(code)
                || (code <= 0 && String.valueOf(error.getSQLState()).startsWith("08"))) {
            return new Problem(
                    Reason.UNREACHABLE,
                    "Cannot reach " + at + ": " + said,
                    "Check that it is running and takes connections at that address");
        } else if (DENIED.contains(code)) {
            return new Problem(Reason.PERMISSION_DENIED, refused, "Grant that privilege to " + address.user());
        } else if (LOCKS.contains(code)) {
            return new Problem(Reason.LOCK_TIMEOUT, at + " gave up waiting for a lock: " + said, Problem.RETRIED);
        } else if (READ_ONLY.contains(code)) {
            return new Problem(
                    Reason.SERVER_NOT_PREPARED, refused, "Point the Connection at a primary that takes writes");
        } else if (code == UNKNOWN_DATABASE) {
            return new Problem(Reason.INVALID_CONNECTION, refused, "Create the database, or correct the URL");
        }
        return new Problem(
                Reason.STATEMENT_FAILED,
                refused + " (error " + code + ")",
                advice(code, String.valueOf(error.getSQLState())));
    }

    private static String advice(int code, String state) {
        if (RULES.contains(code)) {
            return Advice.RULE;
        }
        if (RESOURCES.contains(code)) {
            return Advice.SERVER;
        }
        return state.matches("(01|22|42)...") || DESCRIPTIONS.containsKey(code) ? Advice.STATEMENT : Advice.UNKNOWN;
    }

    private static String words(SQLException error) {
        if (error.getCause() instanceof UnknownHostException) {
            return "the host name is not known";
        }
        // On a numbered error the driver may name the connection. On its own it may quote what it could not read.
        if (error.getErrorCode() <= 0 && String.valueOf(error.getSQLState()).startsWith("22")) {
            return "a value could not be read";
        }
        return String.valueOf(error.getMessage())
                .replaceFirst("^\\(conn=-?[0-9]+\\) ", "")
                .replaceFirst("\\.$", "");
    }

    private static boolean isAboutTls(SQLException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if ((cause instanceof SSLException && cause.getCause() instanceof GeneralSecurityException)
                    || message.contains("ssl not enabled")
                    || message.contains("SSL hostname verification")
                    || message.contains("Self signed certificates")) {
                return true;
            }
        }
        return false;
    }
}
