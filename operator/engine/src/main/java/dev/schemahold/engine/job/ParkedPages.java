package dev.schemahold.engine.job;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.write.ParkedValues;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A table's parked rows, a page at a time and in order, for a job that changes none but those which it has been given.
 * While it fits one page, the next is read in another transaction, and the one before is written on another thread. Until
 * this is closed, the job must leave its transaction alone.
 */
final class ParkedPages implements AutoCloseable {

    private static final long PATIENCE_MILLIS = 1000;

    private final TableTransaction tx;
    /** Another transaction would not see what this one has written. */
    private boolean readsAhead;

    private final ParkedTally tally;
    private final String table;
    private String after;
    private int left;
    private @Nullable Future<List<ParkedRow>> ahead;
    private @Nullable CompletableFuture<Void> behind;

    /** Gives at most so many pages of the rows after this id. An empty id comes before the first. */
    ParkedPages(TableTransaction tx, String after, int most) {
        this.tx = tx;
        this.after = after;
        left = most;
        table = tx.table().id();
        tally = tx.parkedValues().tally();
        readsAhead = tx.flow().isEmpty() && tally.entries() > tx.parkedValues().batchSize();
    }

    boolean hasNext() {
        return left > 0;
    }

    /** An empty page is the end. */
    List<ParkedRow> next() {
        List<ParkedRow> page = ahead == null ? readHere() : await(ahead);
        ahead = null;
        left = page.isEmpty() ? 0 : left - 1;
        if (!page.isEmpty()) {
            after = page.get(page.size() - 1).id();
        }
        if (readsAhead && hasNext()) {
            String from = after;
            ahead = tx.term().resources().pages().submit(() -> readApart(from));
        }
        return page;
    }

    /** Has a page written once the one before has been. A failure is thrown by a later call. */
    void write(Runnable writing) {
        finishWriting();
        if (readsAhead) {
            behind = CompletableFuture.runAsync(writing, tx.term().resources().pages());
        } else {
            writing.run();
        }
    }

    @Override
    public void close() {
        finishWriting();
    }

    /** No interrupt ends the wait, as a transaction is for one thread at a time. */
    private void finishWriting() {
        CompletableFuture<Void> writing = behind;
        behind = null;
        try {
            if (writing != null) {
                writing.join();
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private List<ParkedRow> readHere() {
        finishWriting();
        return tx.parkedValues().page(after);
    }

    /** The id of the last row that was given. */
    String reached() {
        return after;
    }

    private List<ParkedRow> readApart(String from) {
        try (FlowTransaction apart = new FlowTransaction(tx.term())) {
            return new ParkedValues(() -> apart.reading().tx().heldValues(table), tally).page(from);
        }
    }

    /** Reading ahead is only for speed. The server may have no connection to spare, or keep it behind someone who waits for us. */
    private List<ParkedRow> await(Future<List<ParkedRow>> page) {
        try {
            return page.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            readsAhead = false;
            return readHere();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Reason.LEASE_LOST, "the flow was interrupted", Problem.RESUMED, e);
        }
    }
}
