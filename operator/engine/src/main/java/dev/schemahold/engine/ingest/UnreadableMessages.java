package dev.schemahold.engine.ingest;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.lease.FlowStateEdit;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.spool.ParkedMessages;
import dev.schemahold.spi.source.ChangeEvent;
import java.util.List;
import java.util.Map;

/** Parks the messages that a source cannot read, under one hold for each table, while its other changes go on. */
public final class UnreadableMessages {
    private static final String SUBJECT = "unreadable:";
    private static final Option DISCARD = new Option(
            Action.DISCARD,
            "Drops the held messages.",
            List.of(),
            List.of(new Hazard(
                    Hazard.Code.REMOVES_DATA,
                    "Whatever they changed is missing until the source sends those rows again")));

    private UnreadableMessages() {}

    static void park(FlowStateEdit edit, TableBuffer buffer, ChangeEvent.Unreadable message) {
        String table = buffer.table().id();
        boolean hides = buffer.hides();
        new ParkedMessages(edit.tx()::writing, table)
                .add(message.place(), message.why(), hides ? null : message.message());
        edit.counts().merge(SUBJECT + table, 1L, Long::sum);
        if (edit.holds().undecided(SUBJECT + table).isEmpty()) {
            Change change = Change.ofTable(Change.Kind.MESSAGE_UNREADABLE, buffer.table().tracked().stream(), null);
            String detail = ". The first is " + message.place() + ": " + message.why() + ". "
                    + (hides ? "The stream hides columns, so only their offsets are kept" : "They are kept whole")
                    + ", in the state store's table spool, under " + table + "/unreadable";
            edit.open(
                    Finding.of(SUBJECT + table, Scope.ROW, change, detail, List.of(Action.DISCARD))
                            .advising("Have the source send those rows again, and then release the hold with discard"),
                    List.of(DISCARD));
        }
    }

    static boolean isAbout(Hold hold) {
        return hold.finding().subject().startsWith(SUBJECT);
    }

    /** Carries out the requests on such holds. */
    public static void release(StateCache cache, Map<String, List<Request>> requests) {
        for (Hold hold : cache.flow().holds()) {
            List<Request> waiting = hold.waiting(requests);
            if (!isAbout(hold) || waiting.isEmpty()) {
                continue;
            }
            FlowStateEdit.run(cache, edit -> {
                String objection = hold.objection(waiting);
                if (objection != null) {
                    edit.holds().refuse(hold, waiting, objection);
                    return;
                }
                String subject = hold.finding().subject();
                new ParkedMessages(edit.tx()::writing, subject.substring(SUBJECT.length())).clear();
                edit.counts().remove(subject);
                edit.holds().discard(hold, waiting, "The held messages were dropped");
            });
        }
    }
}
