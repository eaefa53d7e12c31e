package dev.schemahold.connectors.jdbcsource.dialect;

import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** How to find the transactions that may yet commit a row below a cursor's highest value. */
public sealed interface LateCommits {
    /** For the message of a user who may not list them. */
    String PURPOSE = "the open transactions, behind which a cursor must stay";

    /** Begins the id of a running statement that has no transaction yet. One that has ended may live on as any that is open then. */
    String STATEMENT = "statement ";

    /** A replica knows nothing of the transactions that are open on its primary. */
    static void requirePrimary(boolean primary) {
        if (!primary) {
            throw new Failure(
                    Reason.SERVER_NOT_PREPARED,
                    "The source is read-only, and a cursor on a replica could pass over rows that commit late",
                    "Point the Connection at the primary, or use mode full");
        }
    }

    /** The server lists its open transactions and running statements, each under an id that no later one has. It fails rather than list only some. */
    record Listed(Function<Session, Set<String>> open) implements LateCommits {}

    /**
     * Anyone who may read a table may see its uncommitted rows.
     *
     * @param begin has a session's next read see them
     * @param lockWait the longest that a statement may wait for a lock, with its time taken and nothing written
     */
    record Uncommitted(Consumer<Session> begin, Function<Session, Duration> lockWait) implements LateCommits {}
}
