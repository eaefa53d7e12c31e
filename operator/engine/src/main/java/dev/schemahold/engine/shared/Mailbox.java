package dev.schemahold.engine.shared;

import dev.schemahold.core.row.Row;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One look for all of a destination's flows at what others have left for them, so that each need not ask by itself. */
public final class Mailbox {
    private static final Duration FRESH = Duration.ofMillis(600);

    private Map<String, Set<Row>> mail = Map.of();
    private long readAt = System.nanoTime() - FRESH.toNanos();

    /**
     * The rows that were there for this flow a moment ago.
     *
     * @param everyone reads the rows of all flows, each of which begins with its flow
     */
    public synchronized Set<Row> of(String flow, Supplier<List<Row>> everyone) {
        if (System.nanoTime() - readAt >= FRESH.toNanos()) {
            mail = everyone.get().stream().collect(Collectors.groupingBy(row -> row.required(0), Collectors.toSet()));
            readAt = System.nanoTime();
        }
        return mail.getOrDefault(flow, Set.of());
    }
}
