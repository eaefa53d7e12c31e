package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Rebuild;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Rules;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.records.Capture;
import dev.schemahold.engine.records.FlowState;
import dev.schemahold.engine.records.Notice;
import dev.schemahold.engine.records.SnapshotOffset;
import dev.schemahold.engine.records.Status;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.shared.Connectors;
import dev.schemahold.engine.shared.Problems;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.TablePlan;
import dev.schemahold.engine.track.Catalog;
import dev.schemahold.engine.track.Existing;
import dev.schemahold.engine.track.Survey;
import dev.schemahold.engine.track.Update;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.source.Unlogged;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a sync would do, worked out by the planner that a sync uses. */
final class Preview {
    private final FlowSettings settings;
    private final Dialect dialect;
    private final Instant now;
    private final Site site;
    private final List<PlanReport.TablePlan> tables = new ArrayList<>();
    private final List<Stored.Table> after = new ArrayList<>();
    private final Map<TableName, ObservedTable> results = new HashMap<>();
    private final Set<TableName> claimed = new HashSet<>();
    private final List<PlanReport.PlannedHold> existing = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** The destination, real or imagined. */
    interface Site {
        @Nullable
        ObservedTable table(TableName name);

        boolean hasRows(ObservedTable table);

        boolean hasValues(Target columns);

        /** Fails when another stream has the table. */
        void requireFree(Tracked tracked, TableName name);

        boolean isSource();

        default Dialect dialect(Dialect general) {
            return general;
        }
    }

    Preview(
            FlowSettings settings,
            Instant now,
            Stored stored,
            Catalog catalog,
            BiFunction<SourceTable, SourceTable, Unlogged> compare,
            Site site) {
        this.settings = settings;
        this.now = now;
        this.site = site;
        dialect = site.dialect(Connectors.dialect(settings));
        Map<String, Stored.Table> known = new HashMap<>();
        stored.tables().forEach(table -> known.put(table.tracked().id(), table));
        Survey survey =
                new Survey(settings.source(), stored.flow().capture().at(null), stored.tracked(), catalog, compare);
        Map<String, Problem> stalls = survey.stalls(stored.contracts());
        for (Update update : survey.updates()) {
            Tracked tracked = update.tracked();
            if (!tracked.detached()) {
                Stored.Table table =
                        known.getOrDefault(tracked.id(), new Stored.Table(tracked, TableState.of(tracked)));
                plan(update, table, stalls.get(tracked.id()));
            }
        }
        for (StreamSettings stream : survey.unmatched()) {
            TableName exact = stream.name().exact();
            if (exact == null) {
                warnings.add(stream.name() + " matches no table yet");
            } else {
                stalled(exact, survey.missing(exact));
            }
        }
        tables.sort(Comparator.comparing(PlanReport.TablePlan::stream));
    }

    private void plan(Update update, Stored.Table table, @Nullable Problem stall) {
        Tracked tracked = update.tracked();
        StreamSettings stream = tracked.streamIn(settings.source()).orElseThrow();
        if (stream.suspend()) {
            warnings.add(tracked.stream() + " is suspended");
        } else if (stall != null) {
            stalled(tracked.stream(), stall);
        } else {
            try {
                plan(update, table, new Rules(stream, settings.destination(), dialect));
            } catch (Failure failure) {
                if (Problems.isOutage(failure.problem())) {
                    throw failure;
                }
                stalled(tracked.stream(), failure.problem());
            }
        }
    }

    private void claim(Tracked tracked, TableName name) {
        site.requireFree(tracked, name);
        if (!claimed.add(name)) {
            throw new Failure(
                    Reason.TABLE_TAKEN,
                    name + " belongs to another stream of this Pipeline. Give one of them another table");
        }
    }

    private void plan(Update update, Stored.Table table, Rules rules) {
        Tracked tracked = update.tracked();
        TableState state = table.state();
        boolean waits = state.tableHold().isPresent() && table.backlog().changes() > 0;
        News news = requireNonNullElse(update.news(), tracked.gone() ? News.GONE : News.NONE);
        Notice notice = waits ? state.incoming() : state.incoming().then(tracked.notice(news));
        Desired desired = PlanInputs.desired(rules, tracked, notice.shape(), site.isSource());
        TableName name = PlanInputs.place(state.contract(), desired);
        // A table that is gone at both ends needs no name.
        if (state.contract().established() || !notice.news().gone()) {
            claim(tracked, name);
        }
        ObservedTable observed = site.table(name);
        boolean occupied = !state.contract().established() && observed != null && site.hasRows(observed);
        Review review = Review.preview(
                new Situation(
                        rules,
                        state.contract(),
                        desired,
                        observed,
                        notice.news(),
                        PlanInputs.facts(
                                tracked,
                                state,
                                occupied,
                                PlanInputs.filled(rules, state.contract(), desired, observed, site::hasValues)),
                        now),
                Map.of());
        // A stand-in that does not fit its column is found when the routes are made.
        TablePlan standing = TablePlan.of(review);
        Situation left = standing.input();
        Optional.ofNullable(left.observed()).ifPresent(result -> results.put(result.name(), result));
        after.add(new Stored.Table(
                tracked,
                new TableState(
                        notice.with(left.news()),
                        left.contract(),
                        List.of(),
                        BackfillQueue.EMPTY,
                        SnapshotOffset.NONE,
                        state.parked(),
                        null,
                        tracked.spooled(),
                        state.redacted())));
        review.plan().warnings().forEach(warning -> warnings.add(tracked.stream() + ": " + warning));
        report(tracked, state, review);
    }

    private void report(Tracked tracked, TableState state, Review review) {
        Situation left = review.after();
        List<String> sql = new ArrayList<>(review.sql());
        List<Hazard> hazards = new ArrayList<>(review.hazards());
        if (review.followup().load() == Followup.Load.REBUILD) {
            Migration migration = Rebuild.of(left).migration();
            sql.addAll(migration.sql());
            hazards.addAll(migration.hazards());
            hazards.add(new Hazard(Hazard.Code.REMOVES_DATA, "Replaces the rows that " + migration.table() + " has"));
        }
        Function<Finding, List<Option>> options = PlanInputs.options(left, tracked, state.holds());
        List<PlanReport.PlannedHold> holds = new ArrayList<>();
        for (Finding finding : review.plan().findings()) {
            Optional<Hold> open = state.holds().stream()
                    .filter(hold ->
                            hold.state().isOpen() && hold.finding().subject().equals(finding.subject()))
                    .findFirst();
            String name = open.filter(hold -> hold.finding().signature().equals(finding.signature()))
                    .map(Hold::name)
                    .orElse(null);
            // Values that wait to be restored are not known to misfit until that has been tried.
            if (name != null || !finding.aboutValues()) {
                (finding.scope() == Scope.PIPELINE ? existing : holds)
                        .add(new PlanReport.PlannedHold(
                                name, finding.scope(), finding.changes(), finding.message(), options.apply(finding)));
            }
        }
        if (!sql.isEmpty()
                || !hazards.isEmpty()
                || !holds.isEmpty()
                || !review.carried().isEmpty()) {
            tables.add(new PlanReport.TablePlan(
                    tracked.stream().toString(),
                    PlanInputs.place(left.contract(), left.desired()).toString(),
                    review.carried(),
                    sql,
                    hazards,
                    holds,
                    null));
        }
    }

    private void stalled(TableName stream, Problem problem) {
        tables.add(
                new PlanReport.TablePlan(stream.toString(), null, List.of(), List.of(), List.of(), List.of(), problem));
    }

    /** Takes the flow's own holds, to name those that are open already. */
    PlanReport report(List<Hold> flowHolds) {
        List<PlanReport.PlannedHold> pipeline = new ArrayList<>();
        if (!existing.isEmpty()) {
            List<Change> changes =
                    existing.stream().flatMap(hold -> hold.changes().stream()).toList();
            String name = flowHolds.stream()
                    .filter(hold -> hold.state().isOpen()
                            && Set.copyOf(hold.finding().changes()).equals(Set.copyOf(changes)))
                    .map(Hold::name)
                    .findFirst()
                    .orElse(null);
            pipeline.add(new PlanReport.PlannedHold(
                    name,
                    Scope.PIPELINE,
                    changes,
                    Existing.message(changes),
                    Existing.options(existing.stream()
                            .map(PlanReport.PlannedHold::options)
                            .toList())));
        }
        flowHolds.stream()
                .filter(hold -> hold.undecided() && hold.finding().scope() != Scope.PIPELINE)
                .forEach(this::list);
        tables.sort(Comparator.comparing(PlanReport.TablePlan::stream));
        return new PlanReport(tables, pipeline, warnings);
    }

    /** Adds to its table a hold that a feed opened, of which the planner knows nothing. */
    private void list(Hold hold) {
        Finding finding = hold.finding();
        String stream = requireNonNull(finding.changes().get(0).from());
        PlanReport.TablePlan was = tables.stream()
                .filter(table -> table.stream().equals(stream))
                .findFirst()
                .orElse(new PlanReport.TablePlan(stream, null, List.of(), List.of(), List.of(), List.of(), null));
        List<PlanReport.PlannedHold> holds = new ArrayList<>(was.holds());
        holds.add(new PlanReport.PlannedHold(
                hold.name(), finding.scope(), finding.changes(), finding.message(), hold.options()));
        tables.remove(was);
        tables.add(new PlanReport.TablePlan(
                stream, was.table(), was.changes(), was.sql(), was.hazards(), holds, was.problem()));
    }

    /** The records as they would be afterwards. */
    Stored stored() {
        Set<String> patterns = settings.source().streamNames();
        return new Stored(
                FlowState.NEW.with(new Capture(null, false, null, null, patterns, List.of())), Status.NONE, after);
    }

    Map<TableName, ObservedTable> results() {
        return results;
    }
}
