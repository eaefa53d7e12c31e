package dev.schemahold.engine.table;

import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.Followup;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.records.Reads;
import dev.schemahold.engine.rows.BagIds;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Does to rows and parked values what a review asks, and queues what must be read from the source. */
final class Followups {
    private Followups() {}

    static void apply(TableWork work, Situation after, Followup followup, Contract before) {
        if (followup.forget()) {
            work.clearLedger();
        }
        if (followup.truncate() && after.observed() != null) {
            work.writer(Routes.of(after, Set.of())).truncate();
        }
        purge(work, followup.purge());
        Redaction.ofDelivered(work, after, followup.purge());
        if (work.flows()) {
            Restorer.discard(work, followup.discard());
        } else {
            purge(work, followup.discard());
        }
        work.ledger.forgetMisfits(followup.reread());
        if (work.ledger.isEmpty()) {
            work.restoreAfter = null;
        }
        queue(work, after, followup, before);
    }

    static void purge(TableWork work, Set<Integer> columns) {
        if (!columns.isEmpty() && !work.ledger.isEmpty()) {
            Predicate<Binding> hidden = binding -> binding.status() == Binding.Status.EXCLUDED
                    || binding.seen().masked();
            work.commit.writing();
            work.ledger.purge(columns);
            work.ledger.purgeExtras(work.contract.bindings().stream()
                    .filter(binding -> columns.contains(binding.id()) && hidden.test(binding))
                    .flatMap(binding -> binding.columns().stream())
                    .toList());
            if (work.contract.key().isEmpty()) {
                BagIds.renew(work.ledger);
            }
            work.restoreAll();
        }
    }

    private static void queue(TableWork work, Situation after, Followup followup, Contract before) {
        Mode mode = work.stream().mode();
        if (mode != Mode.INCREMENTAL || rereadsCursor(after, followup)) {
            work.reads = work.reads.bookmarked("", null);
        }
        if (mode == Mode.SCHEMA_ONLY || after.news().gone() || (!work.contract.established() && !work.held())) {
            work.reads = work.reads.with(List.of());
            return;
        }
        boolean wanted = work.context.settings().source().initialLoad() || work.tracked.later() || before.lastId() > 0;
        if (followup.load() == Followup.Load.REBUILD) {
            work.reads = work.reads.plus(Read.rebuild(null));
        } else if (!before.established() && work.contract.established() && !wanted) {
            work.reads = work.reads.bookmarked(mode == Mode.INCREMENTAL ? Reads.FROM_NOW : "", null);
            return;
        } else if (followup.load() == Followup.Load.FIRST) {
            work.reads = work.reads.plus(Read.of(Read.Kind.FIRST));
        } else if (followup.load() == Followup.Load.REPLACE) {
            work.reads = work.reads.plus(Read.approvedReload());
        } else if (followup.load() != Followup.Load.NONE) {
            // An incremental stream never carries deletes, so the destination may have the only copy of a row.
            boolean keepsRows =
                    mode == Mode.INCREMENTAL || (mode == Mode.CDC && followup.load() == Followup.Load.MERGE);
            work.reads = work.reads.plus(Read.of(keepsRows ? Read.Kind.MERGE : Read.Kind.RELOAD));
        }
        for (Binding binding : after.contract().bindings()) {
            if (followup.reread().contains(binding.id())) {
                boolean leftEmpty =
                        binding.unfilled() && !after.rules().destination().backfill();
                some(work, Read.ofColumns(Set.of(binding.id())).as(leftEmpty ? Read.Kind.REFRESH : Read.Kind.COLUMNS));
            }
        }
        followup.parts().forEach(part -> some(work, Read.ofPart(part)));
    }

    /** Queues a read of some rows or cells, or of the whole table where they cannot be found by key or need not be. */
    static void some(TableWork work, Read read) {
        boolean whole = work.contract.key().isEmpty() || work.stream().mode() == Mode.FULL;
        work.reads = work.reads.plus(whole ? Read.of(Read.Kind.RELOAD) : read);
    }

    private static boolean rereadsCursor(Situation after, Followup followup) {
        return after.contract().bindings().stream()
                .anyMatch(binding -> binding.sourceId() == after.desired().cursor()
                        && after.desired().cursor() != 0
                        && followup.reread().contains(binding.id()));
    }
}
