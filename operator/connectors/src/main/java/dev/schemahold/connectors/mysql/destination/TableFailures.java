package dev.schemahold.connectors.mysql.destination;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;

/** Says what a failed statement means for its table. */
final class TableFailures {
    private TableFailures() {}

    static Failure changed(TableName table) {
        return new Failure(
                Reason.DESTINATION_CHANGED, table + " is not as it was last seen. It will be inspected again");
    }

    /** A table, column or database that is missing is a change of the table. */
    static Failure explained(MySqlSession session, Failure failure, TableName table) {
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
            blockers = "not known without the PROCESS right";
        }
        return new Failure(
                Reason.LOCK_TIMEOUT,
                "MySQL gave up waiting for a lock on " + table
                        + (blockers.isEmpty() ? "" : ". The oldest open transactions: " + blockers)
                        + ". It will be tried again",
                failure);
    }
}
