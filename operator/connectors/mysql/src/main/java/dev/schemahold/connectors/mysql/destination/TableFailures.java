package dev.schemahold.connectors.mysql.destination;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.Map;

/** Says what a failed statement means for its table. */
final class TableFailures {
    /** What the errors of a change to a table mean, where the server's words and the general advice would mislead. */
    private static final Map<Integer, Meaning> DDL = Map.of(
            1050,
                    new Meaning(
                            "another table has the name that it is to get",
                            "Rename or drop that one, or give the stream another table"),
            1062,
                    new Meaning(
                            "some of its rows have the same values in the new key",
                            "Remove those from the destination, name another key, or choose another action"),
            1118,
                    new Meaning(
                            "a row would have no room for its columns",
                            "Exclude some, or give them a smaller columns[].type"),
            1138,
                    new Meaning(
                            "some of its rows have NULL in a column that is to be a key or not nullable",
                            "Fill those in the destination, change the Pipeline, or choose another action"),
            3750,
                    new Meaning(
                            "it has no primary key, and the server has sql_require_primary_key",
                            "Name a key for the stream, or drop the table so that it is made again"));

    private record Meaning(String cause, String remedy) {}

    private TableFailures() {}

    static Failure ofDdl(Failure failure, TableName table) {
        return DDL.entrySet().stream()
                .filter(error -> MySqlErrors.is(failure, error.getKey()))
                .findFirst()
                .map(error -> new Failure(
                        Reason.STATEMENT_FAILED,
                        "MySQL cannot change " + table + ": " + error.getValue().cause() + " (error " + error.getKey()
                                + ")",
                        error.getValue().remedy(),
                        failure.getCause()))
                .orElse(failure);
    }

    static Failure changed(TableName table) {
        return new Failure(Reason.DESTINATION_CHANGED, table + " is not as it was last seen", Problem.RETRIED);
    }

    /** A table, column or database that is missing is a change of the table. */
    static Failure explained(MySqlSession session, Failure failure, TableName table) {
        MySqlErrors.nameConflict(failure, table);
        return MySqlErrors.is(
                        failure, MySqlErrors.UNKNOWN_TABLE, MySqlErrors.UNKNOWN_COLUMN, MySqlErrors.UNKNOWN_DATABASE)
                ? changed(table)
                : withBlockers(session, failure, table);
    }

    /** Adds who may be in the way. Only the open transactions can be seen without rights on {@code performance_schema}. */
    static Failure withBlockers(MySqlSession session, Failure failure, TableName table) {
        if (failure.reason() != Reason.LOCK_TIMEOUT) {
            return failure;
        }
        String blockers;
        try {
            blockers = session
                    .query(
                            "SELECT CONCAT('process ', p.id, ' of ', p.user, ', open since ', t.trx_started) FROM information_schema.innodb_trx t"
                                    + " JOIN information_schema.processlist p ON p.id = t.trx_mysql_thread_id WHERE p.id <> CONNECTION_ID() ORDER BY t.trx_started LIMIT 3",
                            row -> row.getString(1))
                    .stream()
                    .collect(joining("; "));
        } catch (Failure denied) {
            blockers = "not known without the PROCESS privilege";
        }
        return new Failure(
                Reason.LOCK_TIMEOUT,
                "MySQL gave up waiting for a lock on " + table
                        + (blockers.isEmpty() ? "" : ". The oldest open transactions: " + blockers),
                "It will be tried again. If this lasts, end the transaction that has the lock",
                failure);
    }
}
