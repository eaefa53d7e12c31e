package dev.schemahold.engine.flow;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.spi.source.Feed;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes in what is pushed to a flow. What one batch had to queue is delivered or held before it is acknowledged. */
final class Feeding {
    private final Books books;
    private final Set<TablePattern> seenBefore;

    Feeding(Books books) {
        this.books = books;
        seenBefore = books.tables().stream()
                .flatMap(table -> Stream.ofNullable(table.stream()))
                .map(StreamSettings::name)
                .collect(Collectors.toSet());
    }

    /**
     * Says whether another step should follow at once.
     *
     * @param full whether no more may be held
     */
    boolean step(Feed feed, boolean full) {
        if (books.capture().name() != null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the records under this Pipeline's id are those of a source's log. Make a Pipeline with another id");
        }
        if (books.checks.asked() == 0
                || books.tables().stream().anyMatch(table -> table.needsAdvance() && !table.delivering.gaveUp())) {
            return false;
        }
        feed.acknowledge(books.capture().position());
        if (full || !feed.hasMore()) {
            return false;
        }
        new FeedBatch(books, seenBefore).run(feed);
        return true;
    }
}
