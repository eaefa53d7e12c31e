package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.records.Tokens;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.track.Survey;
import dev.schemahold.engine.track.Update;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.ChangeLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes, adjusts and removes a flow's capture of its source's log. */
final class Capturing {
    private static final int ID_LENGTH = 24;
    private static final int DESTINATION_LENGTH = 16;

    private final Books books;
    private final @Nullable DatabaseClient source;
    private final LogTail tail;
    private boolean fresh;
    private boolean unlinked;

    Capturing(Books books, @Nullable DatabaseClient source, LogTail tail) {
        this.books = books;
        this.source = source;
        this.tail = tail;
    }

    /**
     * Whether a table may be taken up. A log that has not been read to its end may still have rows from an earlier
     * time when the table was followed, in shapes older than the catalog's.
     */
    private boolean mayLink() {
        return fresh || tail.caughtUpOnce();
    }

    /** Whether a check now would follow another table or let go of one. */
    boolean outOfStep() {
        return books.capture().position() != null
                && books.tables().stream()
                        .anyMatch(table -> table.linked()
                                ? table.withdrawnAt != 0 && books.checks.answered(table.withdrawnAt)
                                : table.followable() && table.unfollowed == null && mayLink());
    }

    /** Whether a table was let go of since this was last asked, so that the catalog must now say what became of it. */
    boolean takeUnlinked() {
        boolean was = unlinked;
        unlinked = false;
        return was;
    }

    void arrange(Survey survey) {
        DatabaseClient store = source;
        if (store == null) {
            return;
        }
        FlowSettings settings = books.context.settings();
        if (!settings.source().followsLog()) {
            drop(store);
            return;
        }
        if (books.capture().name() == null) {
            String name = String.join(
                    "_",
                    "schemahold",
                    Tokens.slug(settings.id(), '_', ID_LENGTH),
                    Tokens.slug(settings.destination().name(), '_', DESTINATION_LENGTH),
                    Tokens.random(6));
            books.write(List.of(), books.capture().named(name));
        }
        ChangeLog log = store.source().log(requireNonNull(books.capture().name()));
        if (books.capture().position() == null) {
            tail.close();
            books.write(List.of(), books.capture().at(SourceFailure.guard(log::create)));
            fresh = true;
        }
        follow(log, survey);
    }

    private void drop(DatabaseClient store) {
        String name = books.capture().name();
        if (name != null) {
            tail.close();
            books.write(List.of(), books.capture().at(null));
            SourceFailure.guard(() -> {
                store.source().log(name).drop();
                return name;
            });
            books.write(List.of(), books.capture().named(null));
        }
    }

    private void follow(ChangeLog log, Survey survey) {
        Map<Table, ChangeLog.Followed> wanted = new LinkedHashMap<>();
        for (Table table : books.tables()) {
            SourceTable now = survey.current(table.tracked());
            if (now != null && table.followable() && (table.linked() || mayLink())) {
                wanted.put(
                        table,
                        new ChangeLog.Followed(
                                now, Desired.keyOf(now, table.tracked().pins(), requireNonNull(table.stream()))));
            }
        }
        ChangeLog.Following following = SourceFailure.guard(() -> log.follow(List.copyOf(wanted.values())));
        List<Update> updates = new ArrayList<>();
        for (Table table : books.tables()) {
            Tracked tracked = table.tracked();
            boolean asked = wanted.containsKey(table);
            table.unfollowed = asked ? following.refused().get(tracked.shape().id()) : null;
            if (asked && table.unfollowed == null) {
                table.withdrawnAt = 0;
                if (!table.linked()
                        || following.added().contains(tracked.shape().id())) {
                    table.readAfter = books.checks.asked() + 1;
                    SourceTable entering = SourceFailure.guard(() -> log.entering(tracked.shape()));
                    updates.add(new Update(
                            tracked.seeing(entering, requireNonNull(table.stream()))
                                    .linked(Tracked.Link.LOG),
                            tracked.link() == Tracked.Link.NEW ? null : News.GAP));
                }
            } else if (table.linked()
                    && (table.stall != null || (table.withdrawnAt != 0 && books.checks.answered(table.withdrawnAt)))) {
                table.withdrawnAt = 0;
                unlinked = true;
                updates.add(new Update(tracked.unlinked(), null));
            } else if (table.linked() && table.withdrawnAt == 0) {
                // What the log has of it until now is still delivered.
                table.withdrawnAt = books.checks.asked() + 1;
            }
        }
        if (!updates.isEmpty()) {
            tail.close();
            books.write(updates, books.capture());
        }
    }
}
