package dev.schemahold.engine.lease;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.spi.sink.SinkTransaction;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A writer's transaction. It begins when it is first used, and is committed only if something was written. */
public final class FlowTransaction implements AutoCloseable {
    private final LeaseTerm term;
    private @Nullable FlowRecords records;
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

    /** The users' tables, to read from. They share the state store's transaction. */
    public SinkTransaction readingSink() {
        return reading().tx().sink().orElseThrow();
    }

    public SinkTransaction writingSink() {
        written = true;
        return readingSink();
    }

    public void record(List<HistoryEntry> entries) {
        if (!entries.isEmpty()) {
            writing().append(entries);
            history = true;
        }
    }

    /** Removes the requests on the holds that have been forgotten. */
    public void forgetRequests(List<Hold> before, List<Hold> after) {
        Set<String> kept = after.stream().map(Hold::name).collect(toSet());
        before.stream()
                .map(Hold::name)
                .filter(name -> !kept.contains(name))
                .forEach(name -> writing().removeRequests(name));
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
        if (written) {
            term.commit(reading().tx(), history, changed);
        }
    }

    @Override
    public void close() {
        if (records != null) {
            records.tx().close();
        }
    }
}
