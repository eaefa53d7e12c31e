package dev.schemahold.engine.table;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Owners;
import java.util.List;

/** Winds up a table that is no longer written. What is held may be an only copy, so it stays until it is discarded. */
final class Retirement {
    private static final List<Option> REMOVED =
            onlyDiscard("The stream was removed from the Pipeline: put it back for the other ways out.");
    private static final List<Option> STRANDED = onlyDiscard(
            "The table is gone at the source after a change that needed a resync, so nothing can be delivered to it.");

    private Retirement() {}

    private static List<Option> onlyDiscard(String why) {
        return List.of(new Option(
                Action.DISCARD,
                "Drops what is held. " + why,
                List.of(),
                List.of(new Hazard(
                        Hazard.Code.REMOVES_DATA, "Drops the held values, which the source may no longer have"))));
    }

    /** Has the holds of a {@link TableWork#stranded} table offer only what can still be done. */
    static void strand(TableWork work) {
        List.copyOf(work.holds).stream().filter(Hold::undecided).forEach(hold -> offer(work, hold, STRANDED));
    }

    /** Frees the table of a stream that was removed. */
    static void tidy(TableWork work) {
        work.standing = null;
        work.claimed = false;
        work.reads = work.reads.with(List.of());
        Holds.expire(work);
        TableName table = work.contract.table();
        if (table != null && Owners.owns(work.commit.reading(), work.tracked.id(), table)) {
            Owners.claim(work.commit.writing(), work.tracked.id(), null);
        }
        boolean queued = work.tracked.spooled().changes() > work.drained.changes();
        for (Hold hold : List.copyOf(work.holds)) {
            if (!hold.state().isOpen()) {
                continue;
            }
            boolean keeps = hold.finding().subject().equals(Finding.TABLE)
                    ? queued
                    : work.ledger.tally().held().containsKey(hold.finding().column());
            if (!keeps) {
                Holds.close(work, hold, HoldState.SUPERSEDED, "The stream was removed from the Pipeline");
            } else {
                offer(work, hold, REMOVED);
            }
        }
        if (holdsNothing(work)) {
            work.clearLedger();
            work.restoreAfter = null;
            work.skipSpool(Drainer.news(work));
        }
    }

    private static void offer(TableWork work, Hold hold, List<Option> options) {
        if (!hold.options().equals(options)) {
            work.replace(hold.in(HoldState.HELD, null, work.now()).showing(hold.finding(), options, work.now()));
        }
    }

    static boolean holdsNothing(TableWork work) {
        return work.holds.stream().noneMatch(hold -> hold.state().isOpen())
                && work.ledger.tally().held().isEmpty();
    }
}
