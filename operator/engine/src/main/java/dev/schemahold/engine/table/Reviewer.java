package dev.schemahold.engine.table;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.engine.records.Read;
import java.util.List;
import java.util.Map;

/** Plans a table, runs the plan, and takes over what follows from it. */
final class Reviewer {
    private Reviewer() {}

    /** Does all that needs no person, and says whether that took DDL. */
    static boolean review(TableWork work, boolean lock) {
        Review review = Review.preview(situation(work, lock), Map.of());
        if (!review.migrations().isEmpty()) {
            review = run(work, situation(work, true), Map.of(), Map.of());
        }
        accept(work, review);
        return !review.migrations().isEmpty();
    }

    static Situation situation(TableWork work, boolean lock) {
        return Situations.of(work, work.incoming.shape(), lock);
    }

    /** Runs a review with these decisions, which answer these requests. */
    static Review run(
            TableWork work, Situation in, Map<String, Action> decisions, Map<String, List<Request>> requests) {
        Intents intents = new Intents(work, requests, null);
        return Review.of(in, decisions, pass -> {
            work.requireFreeName(pass.migration());
            intents.announce(pass);
            work.migrate(pass.migration());
            ObservedTable expected = pass.plan().after();
            return expected == null ? null : work.commit.readingSink().inspect(expected.name(), false);
        });
    }

    /** Takes over a review whose statements have run. */
    static void accept(TableWork work, Review review) {
        Contract before = work.contract;
        Situation after = review.after();
        work.contract = after.contract();
        work.incoming = work.incoming.with(after.news());
        work.sighting = new Delivery.Sighting(Situations.place(after.contract(), after.desired()), after.observed());
        work.standing = Delivery.Standing.of(review);
        work.rowsWait &= work.held();
        tell(
                work,
                before,
                review.carried(),
                review.sql(),
                review.migrations().stream()
                        .flatMap(migration -> migration.steps().stream())
                        .anyMatch(Step.CreateTable.class::isInstance));
        Followups.apply(work, after, review.followup(), before);
        Holds.reconcile(work, review);
    }

    static void tell(TableWork work, Contract before, List<Change> carried, List<String> sql, boolean created) {
        if (carried.isEmpty() && sql.isEmpty()) {
            return;
        }
        if (!before.established() && work.contract.established()) {
            work.journal.table(
                    HistoryEntry.Kind.TABLE_CREATED,
                    (created ? "Created " : "Adopted ") + work.contract.table(),
                    carried,
                    sql);
        } else {
            String message = carried.isEmpty()
                    ? "Altered " + before.table()
                    : carried.stream().map(Change::describe).collect(joining("; "));
            work.journal.table(HistoryEntry.Kind.SCHEMA_CHANGED, message, carried, sql);
        }
    }

    /**
     * Ends the releases that are complete, and has newly parked values committed together with their holds. Anything
     * that takes DDL is left to the next review, so that rows never wait for a lock that they do not need.
     */
    static void conclude(TableWork work) {
        if (work.standing == null || work.reads.nextIs(Read.Kind.REBUILD)) {
            return;
        }
        while (work.standing != null
                && (Holds.finish(work)
                        || !work.ledger
                                .tally()
                                .held()
                                .keySet()
                                .equals(work.standing.situation().facts().parked()))) {
            reviewWithoutDdl(work);
        }
    }

    static void reviewWithoutDdl(TableWork work) {
        Review review = Review.preview(situation(work, false), Map.of());
        if (review.migrations().isEmpty()) {
            accept(work, review);
        } else {
            work.standing = null;
        }
    }
}
