package dev.schemahold.simulation.memory;

import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeEvent;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tables that an application writes, and the captures of their log. */
public final class SourceServer {
    private final Map<String, SourceRows> tables = new LinkedHashMap<>();
    private final Map<String, Capture> captures = new HashMap<>();
    private long lastPosition;
    private long lastId;

    /** What happened to a table, which then had this shape. A change of the shape alone has no event. */
    record Entry(SourceTable shape, @Nullable ChangeEvent event) {}

    /** One flow's share of the log. */
    static final class Capture {
        /** By table id, the columns by which changed rows must be found. */
        final Map<String, List<Integer>> followed = new HashMap<>();

        /** The transactions that have not been acknowledged, by position. */
        final TreeMap<Long, List<Entry>> transactions = new TreeMap<>();

        long acknowledged;

        /** How many readers it has had. Only the last one may read. */
        int readers;
    }

    public SourceServer() {}

    /** Runs a transaction. Nobody sees it half done. */
    public void commit(Consumer<SourceTransaction> work) {
        SourceTransaction tx = new SourceTransaction(tables, () -> ++lastId);
        work.accept(tx);
        long position = nextPosition();
        for (Capture capture : captures.values()) {
            List<Entry> entries = tx.entries().stream()
                    .filter(entry -> capture.followed.containsKey(entry.shape().id()))
                    .toList();
            if (!entries.isEmpty()) {
                capture.transactions.put(position, entries);
            }
        }
    }

    /** By id. */
    public Map<String, SourceRows> tables() {
        return Collections.unmodifiableMap(tables);
    }

    /** Loses the log that has not been read, as a failover may. */
    public void dropCaptures() {
        captures.clear();
    }

    Map<String, Capture> captures() {
        return captures;
    }

    long lastPosition() {
        return lastPosition;
    }

    long nextPosition() {
        return ++lastPosition;
    }
}
