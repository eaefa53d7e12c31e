package dev.schemahold.connectors.duckdb;

import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains DuckDB's errors. Many quote a row or a statement, so only those that are known not to are passed on. */
final class Errors {
    private static final Pattern HOLDER =
            Pattern.compile("Conflicting lock is held in (.*?\\(PID [0-9]+\\)(?: by user [^ .]+)?|PID [0-9]+)");
    private static final Pattern KIND = Pattern.compile("(?:Failed to commit: )?([A-Za-z ]+) Error: (.*)");
    private static final Pattern RULE = Pattern.compile("NOT NULL constraint failed.*|CHECK constraint failed.*");

    private Errors() {}

    /** Whether someone else has the file. */
    static boolean isLocked(SQLException e) {
        String message = String.valueOf(e.getMessage());
        return message.contains("Could not set lock") || message.contains("Unique file handle conflict");
    }

    static Failure locked(Location location, SQLException e) {
        Matcher holder = HOLDER.matcher(String.valueOf(e.getMessage()));
        return new Failure(
                Reason.LOCK_TIMEOUT,
                "Gave up waiting for " + location + ", which is open in "
                        + (holder.find() ? holder.group(1) : "another program")
                        + ". DuckDB cannot write a file that someone has open, even to read",
                "Close it there, and delivery goes on");
    }

    static Failure translate(Location location, SQLException e) {
        Matcher error = KIND.matcher(String.valueOf(e.getMessage()));
        boolean known = error.find();
        String kind = known ? error.group(1) : "unknown";
        String said = known ? error.group(2) : "";
        if (kind.equals("Constraint") || said.toLowerCase(Locale.ROOT).contains("constraint violation")) {
            return new Failure(
                    Reason.STATEMENT_FAILED,
                    RULE.matcher(said).matches() ? said : "A row would repeat a key, or break a foreign key",
                    "Change or remove that rule, or correct the row at the source");
        }
        if (said.equals(Expressions.INEXACT)) {
            return new Failure(
                    Reason.STATEMENT_FAILED,
                    "A stored value does not convert exactly",
                    "Correct such values first, or keep the column as it is");
        }
        if (kind.equals("TransactionContext")
                && said.toLowerCase(Locale.ROOT).matches(".*(conflict|another transaction|altered).*")) {
            return new Failure(
                    Reason.LOCK_TIMEOUT,
                    "Another transaction was changing the same table in " + location,
                    Problem.RETRIED);
        }
        if (said.contains("not a valid DuckDB")
                || said.contains("version number")
                || said.contains("orrupt")
                || kind.equals("Serialization")) {
            return new Failure(new Problem(
                            Reason.INVALID_CONNECTION,
                            "Cannot read " + location
                                    + ", which is damaged, is from a later DuckDB, or is not a database",
                            "Restore it, or name another file")
                    .risking("If it is damaged, the rows that it had may be lost"));
        }
        if (said.contains("Permission denied")
                || said.contains("Read-only file system")
                || said.contains("Is a directory")) {
            return location.unusable(new IOException(said));
        }
        if (kind.equals("IO") || said.contains("No space left") || said.contains("Could not write file")) {
            return new Failure(
                    Reason.UNREACHABLE,
                    "Cannot read or write " + location,
                    "Check that its disk works and has room",
                    kind.equals("IO") ? new IOException(said) : null);
        }
        return switch (kind) {
            case "Catalog", "Binder", "Dependency" ->
                new Failure(
                        Reason.STATEMENT_FAILED,
                        "DuckDB refused a statement: " + said,
                        "Check the types, keys and defaults that the Pipeline gives for this table");
            case "Out of Memory" ->
                new Failure(Reason.STATEMENT_FAILED, "DuckDB ran out of memory", "Give the process more memory");
            case "FATAL", "INTERNAL" ->
                new Failure(
                        Reason.UNREACHABLE,
                        "DuckDB gave up on " + location + ", which will be opened again",
                        "Check that its disk works and has room");
            default ->
                new Failure(
                        Reason.STATEMENT_FAILED,
                        "DuckDB refused a statement with an error of the kind '" + kind
                                + "', whose text may quote a row",
                        "Check the table's defaults and generated columns");
        };
    }
}
