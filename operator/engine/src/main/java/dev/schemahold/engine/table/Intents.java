package dev.schemahold.engine.table;

import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Rules;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.records.Intent;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.rows.Spool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records DDL before it runs, in a destination that cannot undo it, and takes over what ran when no commit followed. */
final class Intents {
    private final TableWork work;
    private final Map<String, List<Request>> decided;
    private final @Nullable Read rebuild;
    private final List<Intent.Pass> passes = new ArrayList<>();

    Intents(TableWork work, Map<String, List<Request>> decided, @Nullable Read rebuild) {
        this.work = work;
        this.decided = decided;
        this.rebuild = rebuild;
    }

    /** Commits at once, beside the work's own transaction, which removes the record again. */
    void announce(Review.Pass pass) {
        if (work.context.dialect().undoesDdl()) {
            return;
        }
        TableName name = pass.migration().table();
        List<String> sql = Stream.concat(
                        passes.stream().reduce((earlier, later) -> later).stream()
                                .flatMap(last -> last.sql().stream()),
                        pass.migration().sql().stream())
                .toList();
        passes.add(new Intent.Pass(
                Intent.Outline.of(name, pass.before()),
                Intent.Outline.of(name, pass.plan().after()),
                work.incoming.with(pass.news()),
                pass.plan().contract(),
                pass.followup(),
                pass.carried(),
                sql));
        try (Commit own = new Commit(work.context)) {
            own.writing().save(work.tracked.id(), new Intent(work.drained, decided, rebuild, List.copyOf(passes)));
            own.finish();
        }
        work.announced = true;
    }

    /** Returns whether there was a record. The job then ends, as no DDL may follow a write in such a destination. */
    static boolean recover(TableWork work) {
        if (work.recovered || work.context.dialect().undoesDdl()) {
            return false;
        }
        work.recovered = true;
        Intent intent = work.commit.reading().intent(work.tracked.id()).orElse(null);
        if (intent == null) {
            return false;
        }
        work.announced = true;
        work.sighting = null;
        work.standing = null;
        for (int i = intent.passes().size() - 1; i >= 0; i--) {
            Intent.Pass pass = intent.passes().get(i);
            TableName name = pass.after().name();
            ObservedTable table = work.commit.readingSink().inspect(name, false);
            Intent.Outline found = Intent.Outline.of(name, table);
            if (!found.equals(pass.before()) && pass.after().isMetBy(found)) {
                adopt(work, intent, pass, table);
                break;
            }
        }
        return true;
    }

    private static void adopt(TableWork work, Intent intent, Intent.Pass pass, @Nullable ObservedTable table) {
        Contract before = work.contract;
        work.contract = pass.contract();
        Read rebuild = intent.rebuild();
        if (rebuild != null) {
            work.reads = work.reads.plus(rebuild.altered());
            Redaction.ofDelivered(
                    work,
                    situation(work, work.tracked.shape(), table),
                    pass.followup().purge());
            work.journal.table(
                    HistoryEntry.Kind.SCHEMA_CHANGED,
                    "Gave " + pass.after().name() + " the source's shape",
                    List.of(),
                    pass.sql());
            return;
        }
        Spool.of(work.commit.writing(), work.tracked.id()).remove(work.drained, intent.drained());
        work.drained = intent.drained();
        work.incoming = pass.incoming();
        work.rowsWait = false;
        Releaser releaser = new Releaser(work, intent.decided());
        releaser.carryOut(
                work.holds.stream()
                        .filter(hold -> hold.undecided() && intent.decided().containsKey(hold.name()))
                        .toList(),
                pass.sql());
        Reviewer.tell(
                work,
                before,
                pass.carried(),
                pass.sql(),
                pass.before().columns().isEmpty());
        Followups.apply(work, situation(work, work.incoming.shape(), table), pass.followup(), before);
    }

    private static Situation situation(TableWork work, SourceTable shape, @Nullable ObservedTable table) {
        Rules rules = work.rules();
        Desired desired = Situations.desired(rules, work.tracked, shape, false);
        return new Situation(
                rules, work.contract, desired, table, work.incoming.news(), Situation.Facts.NONE, work.now());
    }
}
