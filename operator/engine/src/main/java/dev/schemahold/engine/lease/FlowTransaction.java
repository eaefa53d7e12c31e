package dev.schemahold.engine.lease;

import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.engine.spool.Spool;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.TableWrite;
import dev.schemahold.spi.sink.SinkTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A writer's transaction. It begins when it is first used, and is committed only if something was written. */
public final class FlowTransaction implements AutoCloseable {
    private final LeaseTerm term;
    private @Nullable FlowRecords records;
    private @Nullable SinkTransaction stagedSink;
    private boolean wroteSink;
    private boolean allowedForObjects;
    private boolean written;
    private boolean history;
    private boolean changed;

    public FlowTransaction(LeaseTerm term) {
        this.term = term;
    }

    public LeaseTerm term() {
        return term;
    }

    /** The state store, to read from. */
    public FlowRecords reading() {
        if (records == null) {
            records = term.begin();
        }
        return records;
    }

    public FlowRecords writing() {
        written = true;
        return reading();
    }

    /** The users' tables, to read from. Unless the sink is staged, they share the state store's transaction. */
    public SinkTransaction readingSink() {
        if (!term.staged()) {
            return reading()
                    .tx()
                    .sink()
                    .orElseThrow(() -> new IllegalStateException(
                            "A sink that is not staged must share its state store's transactions"));
        }
        if (stagedSink == null) {
            stagedSink = term.beginSink();
        }
        return stagedSink;
    }

    public SinkTransaction writingSink() {
        if (!allowedForObjects) {
            allowedForObjects = true;
            readingSink().allowFor(term.objects().carried());
        }
        wroteSink = true;
        written = true;
        return readingSink();
    }

    public void record(List<HistoryEntry> entries) {
        if (!entries.isEmpty()) {
            writing().append(entries);
            history = true;
        }
    }

    /** Whether a staged sink has anything to commit. If it turns out not to, no row has changed either. */
    public boolean changedSink() {
        if (wroteSink && !readingSink().hasChanges()) {
            wroteSink = false;
            changed = false;
        }
        return wroteSink;
    }

    /** Stores all that a job leaves of its table. */
    public void write(TableWrite write) {
        if (write.state().drained().entries() > write.drainedFrom().entries()) {
            Spool.of(writing(), write.table())
                    .remove(write.drainedFrom(), write.state().drained());
        }
        if (write.endsIntent()) {
            writing().tx().removeDdlIntent(write.table());
        }
        write.forgotten().forEach(hold -> writing().removeRequests(hold));
        writing().save(write.table(), write.state());
        record(write.history());
    }

    /** Notes that a user's table or its rows changed. */
    public void changed() {
        changed = true;
    }

    public boolean isEmpty() {
        return !written;
    }

    /** Has the destination judge the rows that were written so far. */
    public void settle() {
        if (written) {
            reading().tx().settle();
        }
    }

    public void finish() {
        if (wroteSink && term.staged()) {
            throw new IllegalStateException("A staged sink is committed in a batch");
        }
        commitState();
    }

    /** The same as {@link #finish}, but leaves a staged sink's transaction open. */
    public void commitState() {
        if (written) {
            term.commit(reading().tx(), history, changed);
        }
    }

    @Override
    public void close() {
        try {
            if (stagedSink != null) {
                stagedSink.close();
            }
        } finally {
            if (records != null) {
                records.tx().close();
            }
        }
    }
}
