package dev.schemahold.engine.table;

import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Journal;
import org.jspecify.annotations.Nullable;

/** A writer's transaction. It begins when it is first used, and is committed only if something was written. */
public final class Commit implements AutoCloseable {
    private final Context context;
    private @Nullable Transaction tx;
    private boolean written;
    private boolean history;
    private boolean changed;

    public Commit(Context context) {
        this.context = context;
    }

    Context context() {
        return context;
    }

    public Transaction reading() {
        if (tx == null) {
            tx = context.begin();
        }
        return tx;
    }

    public Transaction writing() {
        written = true;
        return reading();
    }

    public void record(Journal journal) {
        if (!journal.entries().isEmpty()) {
            context.records().append(writing(), journal.entries());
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
            reading().settle();
        }
    }

    public void finish() {
        if (written) {
            context.commit(reading(), history, changed);
        }
    }

    @Override
    public void close() {
        if (tx != null) {
            tx.close();
        }
    }
}
