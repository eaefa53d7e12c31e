package dev.schemahold.engine.track;

import dev.schemahold.core.plan.News;
import dev.schemahold.engine.records.Tracked;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is now known.
 *
 * @param news what its spool must be told, along with its shape; null for nothing
 */
public record Update(Tracked tracked, @Nullable News news) {

    /** Tells the spool when there is news, or the rows that follow are laid out differently. */
    public static Update of(Tracked before, Tracked after, News news) {
        boolean same =
                before.shape().sameShape(after.shape()) && before.treatments().equals(after.treatments());
        return new Update(after, same && news.equals(News.NONE) ? null : news);
    }
}
