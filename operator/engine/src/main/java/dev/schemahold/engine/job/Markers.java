package dev.schemahold.engine.job;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.staged.StagedCommit;
import dev.schemahold.engine.table.TableEvent;
import org.jspecify.annotations.Nullable;

/** Finds a staged table whose marker is not the one that the state store has, so that the two cannot both be right. */
final class Markers {

    private Markers() {}

    /** Has such a table held, and takes its marker over for whatever a person then decides. Says whether it was one. */
    static boolean adopt(TableTransaction tx) {
        TableName name = tx.state().accepted().table();
        String found = name == null ? null : foreign(tx, name);
        if (name == null || found == null) {
            return false;
        }
        StagedCommit.saveMarker(tx.flow().writing(), tx.table().id(), found);
        tx.apply(new TableEvent.WriteConflicted(WriteConflicts.diverged(name)));
        return true;
    }

    /** Has a table held that is not the stream's own yet, if some flow has written it. Says whether that is news. */
    static boolean guard(TableTransaction tx, PlanInput in) {
        Change diverged = WriteConflicts.diverged(in.desired().table());
        boolean taken = !in.accepted().established()
                && in.observed() != null
                && !in.sourceChanges().conflicts().contains(diverged)
                && !requireNonNullElse(foreign(tx, in.desired().table()), "").isEmpty();
        if (taken) {
            tx.apply(new TableEvent.WriteConflicted(diverged));
        }
        return taken;
    }

    private static @Nullable String foreign(TableTransaction tx, TableName name) {
        if (!tx.term().staged()) {
            return null;
        }
        String found = tx.term().sinkRecords().marker(tx.flow().readingSink(), name);
        return found.equals(StagedCommit.marker(tx.flow().reading(), tx.table().id())) ? null : found;
    }
}
