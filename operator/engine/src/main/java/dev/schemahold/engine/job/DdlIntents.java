package dev.schemahold.engine.job;

import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.records.Intent;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.TableEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records DDL before it runs, in a destination that cannot undo it, and takes over what ran when no commit followed. */
final class DdlIntents {
    private final TableTransaction tx;
    private final Map<String, List<Request>> decided;
    private final @Nullable Backfill rebuild;
    private final List<Intent.Pass> passes = new ArrayList<>();

    DdlIntents(TableTransaction tx, Map<String, List<Request>> decided, @Nullable Backfill rebuild) {
        this.tx = tx;
        this.decided = decided;
        this.rebuild = rebuild;
    }

    /** Commits at once, beside the work's own transaction, which removes the record again. */
    void record(Review.Pass pass) {
        if (tx.term().dialect().undoesDdl()) {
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
                tx.state().incoming().with(pass.news()),
                pass.plan().contract(),
                pass.followup(),
                pass.carried(),
                sql));
        try (FlowTransaction own = new FlowTransaction(tx.term())) {
            own.writing()
                    .save(
                            tx.table().tracked().id(),
                            new Intent(tx.state().drained(), decided, rebuild, List.copyOf(passes)));
            own.finish();
        }
        tx.hasIntent();
    }

    /** Returns whether there was a record. The job then ends, as no DDL may follow a write in such a sink. */
    static boolean recover(TableTransaction tx) {
        Intent intent = tx.term().dialect().undoesDdl()
                ? null
                : tx.flow().reading().intent(tx.table().id()).orElse(null);
        if (intent == null) {
            return false;
        }
        tx.hasIntent();
        tx.apply(new TableEvent.RolledBack());
        for (int i = intent.passes().size() - 1; i >= 0; i--) {
            Intent.Pass pass = intent.passes().get(i);
            TableName name = pass.after().name();
            ObservedTable table = tx.flow().readingSink().inspect(name, false);
            Intent.Outline found = Intent.Outline.of(name, table);
            if (!found.equals(pass.before()) && pass.after().isMetBy(found)) {
                Tracked tracked = tx.table().tracked();
                Desired desired = PlanInputs.desired(
                        tx.rules(),
                        tracked,
                        intent.rebuild() == null ? pass.incoming().shape() : tracked.shape(),
                        false);
                tx.apply(new TableEvent.DdlRecovered(
                        intent,
                        pass,
                        new Situation(
                                tx.rules(),
                                pass.contract(),
                                desired,
                                table,
                                pass.incoming().news(),
                                Situation.Facts.NONE,
                                tx.now())));
                break;
            }
        }
        return true;
    }
}
