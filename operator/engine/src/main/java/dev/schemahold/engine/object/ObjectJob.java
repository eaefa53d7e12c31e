package dev.schemahold.engine.object;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.object.ObjectChange;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.state.History;
import dev.schemahold.spi.sink.ConstraintConflict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs changes to schema objects, one after another and beside the flow's writes. Each is recorded before it runs, so that what a stop leaves is known to be ours. */
final class ObjectJob {

    private static final long SAVE_NANOS = Duration.ofSeconds(1).toNanos();

    private final LeaseTerm term;
    private final OwnObjects own;
    private final ObjectPlans plans;
    private final List<ObjectRecord> made = new ArrayList<>();
    private final List<HistoryEntry> history = new ArrayList<>();

    /**
     * What became of a change.
     *
     * @param violations how many rows kept it from being made, or zero when they cannot be counted; null when none did
     */
    record Outcome(
            ObjectChange change,
            @Nullable Long violations,
            @Nullable Problem problem) {
        boolean failed() {
            return violations != null || problem != null;
        }
    }

    ObjectJob(LeaseTerm term, ObjectPlans plans) {
        this.term = term;
        this.plans = plans;
        own = term.objects();
    }

    /** Takes the subjects of the changes that failed before. A change with no outcome was planned on a supposition that did not hold, and is left to the next plan. */
    List<Outcome> run(List<ObjectChange> changes, Set<String> failing) {
        Set<ObjectName> unforeseen = new HashSet<>();
        ObjectLedger before = own.ledger();
        own.save(
                ledger -> ledger.with(changes.stream()
                        .flatMap(change -> change.results().stream()
                                .map(record -> record.pending(
                                        displaced(before, record, change), change.grants(record.name()))))
                        .toList()),
                List.of());
        List<Outcome> outcomes = new ArrayList<>();
        long savedAt = term.scheduler().nanoTime();
        for (ObjectChange change : changes) {
            term.requireAlive();
            ObjectName name = change.step().name();
            ObjectName subject = name.kind().isOfColumn() ? name.as(ObjectName.Kind.COLUMN) : name;
            SchemaObject to = change.step().to();
            boolean failedBefore = failing.contains(change.subject());
            Outcome outcome = unforeseen.contains(subject)
                            || (to != null
                                    && to.uses().stream()
                                            .anyMatch(used ->
                                                    used.kind() != ObjectName.Kind.COLUMN && unforeseen.contains(used)))
                    ? null
                    : own.alone(
                                    name.table(),
                                    () -> isAsPlanned(change.step())
                                            ? Optional.of(attempt(change, failedBefore))
                                            : Optional.<Outcome>empty())
                            .orElse(null);
            if (outcome == null || outcome.failed() || failedBefore || change.held() != null) {
                unforeseen.add(subject);
            }
            if (outcome == null) {
                continue;
            }
            outcomes.add(outcome);
            if (outcome.problem() != null
                    && change.held() != null
                    && outcome.problem().reason().needsPerson()) {
                // Its release is refused, so it needs a decision again.
                own.save(
                        ledger -> ledger.reverting(
                                change.results().stream().map(ObjectRecord::key).toList(), before),
                        List.of());
            }
            if (term.scheduler().nanoTime() - savedAt > SAVE_NANOS) {
                save();
                savedAt = term.scheduler().nanoTime();
            }
        }
        save();
        return outcomes;
    }

    /** A change that was held has had a decision of its own. */
    private static ObjectRecord.@Nullable Displaced displaced(
            ObjectLedger ledger, ObjectRecord record, ObjectChange change) {
        ObjectRecord.Displaced was = ledger.displaced(record.key());
        return was == null || change.held() == null ? was : ObjectRecord.Displaced.WITH_NO_DECISION;
    }

    private void save() {
        own.save(
                ledger -> ledger.with(made.stream()
                        .filter(record -> !own.givenWay().contains(record.key()))
                        .toList()),
                history);
        made.clear();
        history.clear();
    }

    /** A statement that repeats a column's type must not undo a change of type that has run since it was planned. */
    private boolean isAsPlanned(ObjectStep step) {
        ObservedTable planned = step.table();
        ObjectName name = step.name();
        if (planned == null
                || !name.kind().isOfColumn()
                || (name.kind() != ObjectName.Kind.GENERATED
                        && term.dialect().objects().after(step, planned).equals(planned))) {
            return true;
        }
        Function<ObservedTable, Optional<DataType>> type =
                table -> table.column(name.name()).map(ObservedColumn::type);
        return Optional.ofNullable(own.sink().inspect(List.of(name.table())).get(name.table()))
                .flatMap(type)
                .equals(type.apply(planned));
    }

    private Outcome attempt(ObjectChange change, boolean violatedBefore) {
        if (change.objection() != null) {
            return new Outcome(change, null, change.objection());
        }
        ObjectStep step = change.step();
        try {
            // The source's rows satisfy its constraints, so a new one of those is seldom worth a second scan.
            long found = violatedBefore || !change.carried() || step.from() != null ? plans.violations(change) : 0;
            if (found > 0) {
                return new Outcome(change, found, null);
            }
            execute(change.steps(), change.schema());
            made.addAll(change.results());
            if (!change.sql().isEmpty()) {
                boolean again = change.remakes(own.ledger());
                history.add(History.ofTable(
                        term.now(),
                        HistoryEntry.Kind.SCHEMA_CHANGED,
                        change.stream(),
                        again
                                ? "Made the " + step.name().label() + " again"
                                : change.change().describe(),
                        again ? List.of() : List.of(change.change()),
                        change.sql()));
            }
            return new Outcome(change, null, null);
        } catch (Failure failure) {
            if (failure.reason().isOutage()) {
                throw failure;
            }
            removeRemains(step);
            boolean violated = ConstraintConflict.behind(failure).isPresent()
                    && step.to() != null
                    && step.to().definition().restrictsRows();
            return violated
                    ? new Outcome(change, plans.violations(change), null)
                    : new Outcome(change, null, failure.problem());
        }
    }

    /** An index that is invalid, or a constraint that is not validated, would still refuse rows. What cannot be dropped now is found by the next plan. */
    private void removeRemains(ObjectStep step) {
        if (step.from() != null || step.table() == null) {
            return;
        }
        try {
            SchemaObject left = own.sink()
                    .objects()
                    .inspect(Set.of(step.name().table()), Set.of())
                    .objects()
                    .get(step.name());
            if (left != null) {
                execute(List.of(new ObjectStep(left, null, step.table(), step.partitioned())), null);
            }
        } catch (Failure failure) {
            if (failure.reason() != Reason.LOCK_TIMEOUT) {
                throw failure;
            }
        }
    }

    private void execute(List<ObjectStep> steps, @Nullable String schema) {
        own.sink()
                .objects()
                .run(steps, schema, term.flow(), term.settings().destination().lockTimeout());
    }
}
