package dev.schemahold.engine.ingest;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.Feed;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes in what is pushed to a flow. What one batch had to queue is delivered or held before it is acknowledged. */
public final class FeedIngest {
    private final StateCache cache;
    private final ChangeBatch.Origin origin;

    public FeedIngest(StateCache cache) {
        this.cache = cache;
        Set<TablePattern> seenBefore = cache.tables().stream()
                .flatMap(table -> Stream.ofNullable(table.stream()))
                .map(StreamSettings::name)
                .collect(toSet());
        origin = new ChangeBatch.Origin(null, position -> txId -> false, seenBefore, Long.MAX_VALUE);
    }

    /**
     * Says whether another step should follow at once.
     *
     * @param full whether no more may be held
     * @param delivering whether a table still has something to deliver
     */
    public boolean step(Feed feed, boolean full, Predicate<Table> delivering) {
        if (cache.capture().name() != null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the state under this Pipeline's id is that of a source in mode cdc",
                    "Make a Pipeline with another id");
        }
        if (cache.checks().asked() == 0 || cache.tables().stream().anyMatch(delivering)) {
            return false;
        }
        feed.acknowledge(cache.capture().position());
        if (full || !feed.hasMore()) {
            return false;
        }
        new ChangeBatch(cache, origin, null).run(feed, true);
        return true;
    }
}
