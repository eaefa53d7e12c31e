package dev.schemahold.engine.flow;

import dev.schemahold.engine.shared.Mailbox;
import dev.schemahold.engine.shared.RateLimit;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.table.Context;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When a flow's writer reads the orders and requests that others have left for it. */
final class Polls {
    private final Context context;
    private final Mailbox mailbox;
    private final RateLimit looks;
    private @Nullable Set<String> seen;
    private boolean due = true;

    Polls(Context context, Mailbox mailbox) {
        this.context = context;
        looks = new RateLimit(context.scheduler(), Duration.ofMillis(200));
        this.mailbox = mailbox;
    }

    void hasten() {
        due = true;
    }

    /** Whether there may be something new. Asking also shows that the destination has stopped answering. */
    boolean due() {
        if (looks.take()) {
            Set<String> mail = mailbox.of(context.flow(), () -> {
                try (Commit commit = new Commit(context)) {
                    return commit.reading().tx().requestVersions();
                }
            });
            due |= !mail.equals(seen);
            seen = mail;
        }
        return due;
    }

    /** Whether they are due, which they then no longer are. */
    boolean take() {
        boolean was = due();
        due = false;
        return was;
    }
}
