package dev.schemahold.engine.table;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.Planner;
import dev.schemahold.core.plan.Rebuild;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.rows.Writer;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives a table the source's shape and rows in one transaction, so that no reader sees it half loaded. */
final class Rebuilder {
    private Rebuilder() {}

    static void run(TableWork work, Read read, Snapshot snapshot) {
        SourceTable shape = work.tracked.shape();
        work.sighting = null;
        Situation in = Situations.of(work, shape, false);
        Planner.requireKey(in.rules(), in.desired());
        Rebuild rebuild = Rebuild.of(in);
        Migration migration = rebuild.migration();
        if (read.approved() != null && !read.approved().containsAll(migration.sql())) {
            throw beyond();
        }
        work.requireFreeName(migration);
        Plan plan = rebuild.plan();
        Situation after = new Situation(
                in.rules(), plan.contract(), in.desired(), plan.after(), News.NONE, Situation.Facts.NONE, in.now());
        Routes routes = Routes.of(after, Set.of());
        Pump pump = new Pump(work.stream(), shape, work.tracked.pins(), routes, route -> true);
        NamedKey.requireUnique(snapshot, routes, new Selection.All());
        Review.Pass pass = new Review.Pass(migration, in.observed(), plan, News.NONE, List.of(), plan.followup());
        // A key that the stream names may come twice, which only a merge can take. That needs the DDL to be undoable.
        boolean refills = rebuild.empties()
                && (routes.keySize() == 0
                        || pump.key().equals(shape.key())
                        || !work.context.dialect().undoesDdl());
        if (!refills && !migration.sql().isEmpty()) {
            prepare(work, read, pass);
            work.migrate(migration);
        }
        Writer writer = work.writer(routes);
        if (rebuild.empties()) {
            work.ledger.clear();
        } else {
            Followups.purge(work, plan.followup().purge());
            Redaction.ofDelivered(work, after, plan.followup().purge());
        }
        work.ledger.purgeExtras(work.contract.bindings().stream()
                .flatMap(binding -> binding.versions().stream())
                .toList());
        Writer.Replacement replacement = refills ? writer.refill(migration) : writer.rebuild();
        pump.run(snapshot, Selection.of(pump.columns(), new Selection.All()), Copier.counted(work, replacement::add));
        if (refills) {
            prepare(work, read, pass);
        }
        replacement.finish();

        work.contract = plan.contract();
        work.skipSpool(News.NONE);
        work.reads = work.reads.with(List.of());
        work.restoreAfter = null;
        work.sighting = null;
        work.journal.table(
                HistoryEntry.Kind.TABLE_RESYNCED,
                "Rebuilt " + routes.table() + " from the source",
                List.of(),
                migration.sql());
        for (Hold hold : List.copyOf(work.holds)) {
            if (hold.state() == HoldState.RELEASING) {
                Holds.close(work, hold, HoldState.RELEASED, requireNonNullElse(hold.outcome(), "Released"));
            } else if (hold.undecided()) {
                Holds.close(work, hold, HoldState.SUPERSEDED, "The table was rebuilt from the source");
            }
        }
        work.standing = null;
        Reviewer.reviewWithoutDdl(work);
    }

    private static void prepare(TableWork work, Read read, Review.Pass pass) {
        Migration migration = pass.migration();
        if (!Rebuild.of(Situations.of(work, work.tracked.shape(), true))
                .migration()
                .sql()
                .equals(migration.sql())) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED, migration.table() + " was altered while its rows were being read");
        }
        new Intents(work, Map.of(), read).announce(pass);
    }

    private static Failure beyond() {
        return new Failure(
                Reason.STATEMENT_FAILED,
                "The SQL to run now goes beyond what the hold showed. Review its plan and ask again");
    }

    /** Gives up the next read. A hold that asked for it is refused, and keeps all that it held. */
    static void abandon(TableWork work, String why) {
        boolean rebuilds = work.reads.nextIs(Read.Kind.REBUILD);
        work.reads = work.reads.advance(null);
        work.standing = null;
        for (Hold hold : List.copyOf(work.holds)) {
            Request request = hold.request();
            if (rebuilds
                    && hold.state() == HoldState.RELEASING
                    && request != null
                    && request.action() == Action.RESYNC) {
                work.replace(hold.in(HoldState.REFUSED, why, work.now()));
                Holds.tell(work, HistoryEntry.Kind.RELEASE_REFUSED, hold, why, List.of());
            }
        }
    }
}
