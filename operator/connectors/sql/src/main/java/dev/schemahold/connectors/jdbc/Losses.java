package dev.schemahold.connectors.jdbc;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;

/** What a source may turn out to have lost, in the same words for every database. */
public final class Losses {
    private Losses() {}

    public static Failure log(String cause) {
        return new Failure(
                Reason.LOG_LOST,
                "Changes may be missing from the source's log: " + cause,
                "Release the hold with resync, which loads the tables again");
    }

    public static Problem table(TableName name) {
        return new Problem(
                Reason.TABLE_MISSING, name + " is no longer at the source", "Restore it, or remove its stream");
    }

    public static Failure column(TableName table) {
        return new Failure(Reason.LOCK_TIMEOUT, table + " lost a column just before it was read", Problem.RETRIED);
    }
}
