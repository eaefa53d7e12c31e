package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.settings.DestinationSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans one table. It compares levels and remembers no events, so planning again after a plan has run finds nothing to
 * do, and a hold's way out is simply the plan that is drawn up when that decision is given.
 */
public final class Planner {
    private static final double CROWDED = 0.9;

    /** Changes that hold a table, and that a person may either carry or pass over. */
    private static final Set<Change.Kind> EITHER_WAY =
            Set.of(Change.Kind.TABLE_TRUNCATED, Change.Kind.ROW_MOVED, Change.Kind.ROWS_MISSING);

    private Planner() {}

    /**
     * Draws up one pass.
     *
     * @param decisions what people have asked for, by the subject of a finding; never {@link Action#RESYNC}
     */
    public static Plan plan(Situation in, Map<String, Action> decisions) {
        // A table that loses its key is held for that, so this stops only what could never run.
        if (in.contract().key().isEmpty()) {
            requireKey(in.rules(), in.desired());
        }
        if (!in.contract().established()) {
            return Founding.plan(in, decisions);
        }
        Draft draft = new Draft(in, decisions);
        Action decision = decisions.get(Finding.TABLE);
        Change dropped = Change.ofTable(Change.Kind.TABLE_DROPPED, in.contract().sourceName(), null);
        if (in.news().gone() && (in.observed() == null || !draft.dismissed(Finding.TABLE, dropped))) {
            Finding finding = tableFinding(List.of(dropped), dropped.describe(), List.of(Action.DISCARD, Action.APPLY));
            if (in.observed() == null && in.facts().parked().isEmpty()) {
                return draft.finish();
            }
            if (decision == null) {
                return Plan.still(in, Plan.State.HELD, List.of(finding), Followup.NONE, null);
            }
            if (draft.raise(finding) == Action.APPLY || in.observed() == null) {
                if (in.observed() != null) {
                    draft.table.run(new Step.DropTable());
                }
                draft.forget = true;
                return draft.finish();
            }
            compare(draft, null);
            return draft.tableChanges.isEmpty() ? draft.finish() : keepDropped(in, finding);
        }
        if (in.observed() == null) {
            draft.holdTable(
                    Change.ofTable(
                            Change.Kind.TABLE_MISSING, null, in.contract().table()),
                    "");
            Founding.create(draft);
            draft.onlyResync = in.rules().reads() ? "its rows must be read again" : null;
            draft.forget = in.rules().stream().source().pushed();
        } else {
            compare(draft, decision);
        }
        return draft.tableChanges.isEmpty() ? draft.finish() : gate(draft, decision);
    }

    /** Notes that the table stays, and leaves what else was found for the next plan to hold. */
    private static Plan keepDropped(Situation in, Finding finding) {
        Contract was = in.contract();
        Set<String> dismissed = new TreeSet<>(was.dismissed());
        dismissed.add(finding.signature());
        Contract now = new Contract(
                was.table(),
                was.source(),
                was.sourceName(),
                was.bindings(),
                was.key(),
                was.lastId(),
                dismissed,
                was.deletedAt(),
                was.safeguards());
        return Plan.dismissing(in, Plan.State.HELD, now);
    }

    /** Fails when the stream cannot work without a key, and the table has none. */
    public static void requireKey(Rules rules, Desired desired) {
        boolean incremental = rules.stream().source().hasCursor();
        if (desired.key().isEmpty() && rules.needsKey()) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the table has no key, which " + (incremental ? "mode incremental needs" : "soft deletes need")
                            + ". Name one in the stream's key, or use "
                            + (incremental ? "mode full" : "deletes: hard"));
        }
    }

    private static void compare(Draft draft, @Nullable Action decision) {
        Situation in = draft.in;
        Matching.withDestination(draft);
        Matching.withSource(draft);
        if (in.news().gap()) {
            draft.load = Followup.Load.RELOAD;
        }
        if (Matching.replaced(in) && !in.news().moved()) {
            draft.holdTable(
                    Change.ofTable(Change.Kind.TABLE_REPLACED, in.contract().sourceName(), null), "");
            draft.load = Followup.Load.RELOAD;
        }
        new TreeSet<>(in.news().uncertain())
                .forEach(column -> draft.holdTable(
                        Change.ofColumn(Change.Kind.VALUES_UNCERTAIN, column, null, null),
                        "apply goes by the names in the log"));
        removal(draft, decision);
        Obstacles.plan(draft, decision);
        boolean keyLast = Constraints.planKey(draft);
        Drops.plan(draft);
        Renames.plan(draft);
        Additions.plan(draft);
        Retyping.plan(draft);
        Placing.markDeletes(draft);
        if (keyLast && draft.onlyResync == null) {
            Placing.key(draft);
        }
        Constraints.planColumns(draft, false);
        rename(draft);
        Keyless.guard(draft);
        int most = in.rules().dialect().maxColumns();
        if (draft.table.slots() >= most * CROWDED) {
            draft.warnings.add("the table has used " + draft.table.slots() + " of the " + most
                    + " columns that the destination allows, dropped ones included");
        }
    }

    private static void removal(Draft draft, @Nullable Action decision) {
        News.Removal removal = draft.in.news().removal();
        DestinationSettings.Truncates setting = draft.destination().truncates();
        if (removal == News.Removal.NONE) {
            return;
        }
        boolean asks = setting == DestinationSettings.Truncates.HOLD;
        if (asks) {
            Change change = Change.ofTable(
                    Change.Kind.TABLE_TRUNCATED, draft.in.desired().source().name(), null);
            draft.holdTable(change, draft.destination().name() + " holds truncates");
        }
        if (setting == DestinationSettings.Truncates.IGNORE || (asks && decision == Action.DISCARD)) {
            draft.safeguards = draft.safeguards.keepingRows(true);
            return;
        }
        draft.safeguards = draft.safeguards.keepingRows(removal == News.Removal.SOME && draft.safeguards.keptRows());
        if (removal == News.Removal.SOME) {
            draft.load = Followup.Load.RELOAD;
            return;
        }
        draft.truncate = true;
        if (asks && !draft.in.rules().deletesSoftly()) {
            draft.table.run(new Step.Truncate());
        }
    }

    private static void rename(Draft draft) {
        Contract contract = draft.in.contract();
        Desired desired = draft.in.desired();
        String sourceName = desired.source().name().toString();
        if (!contract.sourceName().equals(sourceName)) {
            draft.holdTable(Change.ofTable(Change.Kind.TABLE_RENAMED, contract.sourceName(), sourceName), "");
        } else if (!desired.table().equals(contract.table())) {
            draft.holdTable(Change.ofTable(Change.Kind.TABLE_RENAMED, contract.table(), desired.table()), "");
        }
        if (!draft.table.name().equals(desired.table())) {
            draft.table.run(new Step.RenameTable(desired.table()));
        }
    }

    /** Lets a draft that has changes to the whole table through only when someone has asked for them. */
    private static Plan gate(Draft draft, @Nullable Action decision) {
        Situation in = draft.in;
        Set<Change.Kind> kinds = draft.tableChanges.stream().map(Change::kind).collect(Collectors.toSet());
        boolean unusable = in.desired().key().isEmpty() && in.rules().needsKey();
        if (unusable) {
            draft.tableReasons.add("the stream needs a key: name one in its key field");
        }
        if (draft.onlyResync != null && in.rules().stream().source().pushed()) {
            draft.tableReasons.add(
                    draft.onlyResync
                            + ": set the stream's key or excludeColumns so that the table can stay as it is, or drop or rename it in the destination and have the rows sent again");
        }
        boolean eitherWay = !Collections.disjoint(kinds, EITHER_WAY);
        List<Action> actions = new ArrayList<>();
        if (draft.onlyResync == null && !unusable) {
            actions.add(Action.APPLY);
            if (!eitherWay && !kinds.contains(Change.Kind.ROWS_UNMATCHED)) {
                actions.add(Action.RESTORE);
            }
        }
        if (!unusable) {
            boolean first =
                    kinds.contains(Change.Kind.TABLE_REPLACED) || (draft.mayNotConvert && draft.mirrorsSource());
            actions.add(first ? 0 : actions.size(), Action.RESYNC);
        }
        if (eitherWay && draft.onlyResync == null && !unusable) {
            actions.add(kinds.contains(Change.Kind.ROWS_MISSING) ? 0 : actions.size(), Action.DISCARD);
        }
        if (kinds.contains(Change.Kind.KEY_CHANGED)
                && in.rules().stream().source().pushed()
                && !unusable) {
            if (decision == Action.NEW_VERSION) {
                return Succession.plan(in, List.copyOf(draft.tableChanges));
            }
            actions.add(Action.NEW_VERSION);
        }
        if (in.news().gone() && actions.stream().allMatch(Action.RESYNC::equals)) {
            // Someone chose to keep the table, and there is nothing left to read it from.
            return Plan.still(in, Plan.State.HELD, List.of(), Followup.NONE, null);
        }
        if (decision != null && actions.contains(decision)) {
            return draft.finish();
        }
        // No row will come for a table that is gone, so nothing is lost by leaving it as it is.
        boolean leavable = in.news().gone() && in.facts().parked().isEmpty() && !actions.contains(Action.DISCARD);
        if (leavable) {
            actions.add(Action.DISCARD);
        }
        String message = draft.tableChanges.stream().map(Change::describe).collect(Collectors.joining("; "))
                + (draft.tableReasons.isEmpty() ? "" : ", and " + String.join(", and ", draft.tableReasons));
        Finding finding = tableFinding(List.copyOf(draft.tableChanges), message, actions);
        if (leavable && in.contract().dismissed().contains(finding.signature())) {
            return Plan.still(in, Plan.State.HELD, List.of(), Followup.NONE, null);
        } else if (leavable && decision == Action.DISCARD) {
            return keepDropped(in, finding);
        }
        String refusal =
                decision == null ? null : Objects.requireNonNullElse(draft.onlyResync, "this hold does not offer it");
        return Plan.still(in, Plan.State.HELD, List.of(finding), Followup.NONE, refusal);
    }

    private static Finding tableFinding(List<Change> changes, String message, List<Action> actions) {
        boolean truncated = changes.stream().anyMatch(change -> change.kind() == Change.Kind.TABLE_TRUNCATED);
        return new Finding(
                Finding.TABLE, Scope.TABLE, changes, message, 0, false, actions, truncated ? "truncates: ignore" : "");
    }
}
