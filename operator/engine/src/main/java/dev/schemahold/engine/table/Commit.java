package dev.schemahold.engine.table;

import dev.schemahold.engine.records.Journal;
import dev.schemahold.engine.records.Records;
import dev.schemahold.spi.sink.SinkTransaction;
import org.jspecify.annotations.Nullable;

/** A writer's transaction. It begins when it is first used, and is committed only if something was written. */
public final class Commit implements AutoCloseable {
    private final Context context;
    private @Nullable Records records;
    private boolean written;
    private boolean history;
    private boolean changed;

    public Commit(Context context) {
        this.context = context;
    }

    Context context() {
        return context;
    }

    /** The state store, to read from. */
    public Records reading() {
        if (records == null) {
            records = context.begin();
        }
        return records;
    }

    public Records writing() {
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

    public void record(Journal journal) {
        if (!journal.entries().isEmpty()) {
            writing().append(journal.entries());
            history = true;
        }
    }

    /** Notes that a user's table or its rows changed. */
    void changed() {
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
            context.commit(reading().tx(), history, changed);
        }
    }

    @Override
    public void close() {
        if (records != null) {
            records.tx().close();
        }
    }
}
