package dev.schemahold.connectors.jdbcsource.session;

import dev.schemahold.connectors.jdbc.Advice;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;

/**
 * An error in our own words. A server's words are never passed on, as they may quote a value or a statement.
 *
 * @param remedy the next step, as a sentence
 */
public record Diagnosis(Reason reason, String cause, String remedy) {
    private static final String AGAIN = Problem.RETRIED;

    public static final Diagnosis LOGIN = new Diagnosis(
            Reason.AUTHENTICATION_FAILED,
            "the login was refused",
            "Check the user and the password, and that the account is not locked or expired");
    public static final Diagnosis NO_DATABASE = new Diagnosis(
            Reason.INVALID_CONNECTION,
            "the database does not exist, or the user may not open it",
            "Correct the URL, or let the user in");
    public static final Diagnosis DENIED = new Diagnosis(
            Reason.PERMISSION_DENIED,
            "the user lacks a privilege",
            "Grant the privileges that the manual lists for this source");
    public static final Diagnosis NO_TABLE = new Diagnosis(
            Reason.TABLE_MISSING,
            "a table does not exist, or the user may not see it",
            "Restore it, grant SELECT on it, or remove its stream");
    public static final Diagnosis LOCKED =
            new Diagnosis(Reason.LOCK_TIMEOUT, "a read gave way to another transaction", AGAIN);
    public static final Diagnosis ALTERED =
            new Diagnosis(Reason.LOCK_TIMEOUT, "a table was altered while it was being read", AGAIN);
    public static final Diagnosis EXHAUSTED =
            new Diagnosis(Reason.STATEMENT_FAILED, "the server has run out of memory or space", Advice.SERVER);
    public static final Diagnosis BAD_VALUE =
            new Diagnosis(Reason.STATEMENT_FAILED, "a value is not valid for its type", Advice.STATEMENT);

    public static Diagnosis unreachable(String cause) {
        return new Diagnosis(
                Reason.UNREACHABLE, cause, "Check that it is running and takes connections at that address");
    }

    public static Diagnosis untrusted(String cause) {
        return new Diagnosis(
                Reason.INVALID_CONNECTION, cause, "Check the URL's TLS parameter, the host name and tls.caFrom");
    }
}
