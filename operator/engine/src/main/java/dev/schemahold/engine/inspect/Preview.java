package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.Filters;
import dev.schemahold.core.plan.NameUse;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.PlanSettings;
import dev.schemahold.core.plan.Rebuild;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.catalog.Catalog;
import dev.schemahold.engine.catalog.CatalogDiff;
import dev.schemahold.engine.catalog.ExistingTables;
import dev.schemahold.engine.catalog.TableUpdate;
import dev.schemahold.engine.object.ObjectPreview;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.StoredStatus;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.SinkView;
import dev.schemahold.engine.table.TablePlan;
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
    private final SinkView sink;
    private final ObjectPreview objects;
    private final List<PlanReport.TablePlan> tables = new ArrayList<>();
    private final List<StoredFlow.Table> after = new ArrayList<>();
    private final Map<TableName, ObservedTable> results = new HashMap<>();
    /** The source table that has each name. */
    private final Map<TableName, TableName> claimed = new HashMap<>();

    /** The names of tables that are renamed themselves. The plan shows where each ends up, and not how they make way. */
    private final Set<TableName> leaving = new HashSet<>();

    /** What the tables that have been planned do to types, which later ones may share. */
    private final List<Step> typeSteps = new ArrayList<>();

    /** The flow's tables, by the names that they have in the destination before the sync. */
    private final Map<TableName, StoredFlow.Table> placed = new HashMap<>();

    private final List<PlanReport.PlannedHold> existing = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    Preview(
            FlowSettings settings,
            Instant now,
            StoredFlow stored,
            Catalog catalog,
            BiFunction<SourceTable, SourceTable, Unlogged> compare,
            SinkView sink,
            Dialect dialect,
            ObjectPreview objects) {
        this.objects = objects;
        this.settings = settings;
        this.now = now;
        this.sink = new SinkView(
                name -> redefined(sink.tables().apply(name)),
                sink.asks(),
                (tracked, name) -> sink.rival().apply(tracked, name).or(() -> claim(tracked, name)),
                name -> leaving.contains(name) ? NameUse.FREE : NameUse.TAKEN,
                wanted -> redefined(sink.types().apply(wanted)),
                sink.isSource());
        this.dialect = dialect;
        Map<String, StoredFlow.Table> known = new HashMap<>();
        stored.tables().forEach(table -> known.put(table.tracked().id(), table));
        CatalogDiff diff =
                new CatalogDiff(settings.source(), stored.flow().capture().at(null), stored.tables(), catalog, compare);
        Map<String, Problem> stalls = diff.stalls(stored.acceptedSchemas());
        for (TableUpdate update : diff.updates()) {
            StoredFlow.Table table = known.get(update.tracked().id());
            if (table != null
                    && table.state().accepted().established()
                    && !update.tracked().detached()) {
                placed.put(
                        requireNonNull(table.state().accepted().table()),
                        new StoredFlow.Table(update.tracked(), table.state()));
            }
            if (table != null && update.tracked().isRenamedSince(table.state().accepted())) {
                leaving.add(requireNonNull(table.state().accepted().table()));
            }
        }
        for (TableUpdate update : diff.updates()) {
            TrackedTable tracked = update.tracked();
            if (!tracked.detached()) {
                StoredFlow.Table table =
                        known.getOrDefault(tracked.id(), new StoredFlow.Table(tracked, TableState.of(tracked)));
                plan(update, table, stalls.get(tracked.id()));
            }
        }
        warnings.addAll(diff.patternWarnings());
        for (StreamSettings stream : diff.unmatched()) {
            TableName exact = stream.name().exact();
            if (exact != null) {
                stalled(exact, diff.missing(exact));
            }
        }
    }

    private void plan(TableUpdate update, StoredFlow.Table table, @Nullable Problem stall) {
        TrackedTable tracked = update.tracked();
        StreamSettings stream = tracked.streamIn(settings.source()).orElseThrow();
        PlanRun run = null;
        if (stream.suspend()) {
            warnings.add(
                    tracked.stream()
                            + " is suspended. This plan leaves it out, and it falls behind meanwhile. Remove suspend to resume");
        } else if (stall != null) {
            stalled(tracked.stream(), stall);
        } else {
            try {
                run = plan(update, table, new PlanSettings(stream, settings.destination(), dialect, objects.known()));
            } catch (Failure failure) {
                if (failure.reason().isOutage()) {
                    throw failure;
                }
                stalled(tracked.stream(), failure.problem());
            }
        }
        objects.add(new StoredFlow.Table(tracked, table.state()), stream, run);
    }

    private @Nullable ObservedTable redefined(@Nullable ObservedTable found) {
        ObservedTable table = found;
        for (Step step : typeSteps) {
            if (table != null && step instanceof Step.RedefineType redefine) {
                table = table.withColumns(
                        table.columns().stream().map(redefine::in).toList());
            }
        }
        return table;
    }

    private Map<TableName, ObservedType> redefined(Map<TableName, ObservedType> found) {
        Map<TableName, ObservedType> types = found;
        for (Step step : typeSteps) {
            types = ObservedType.after(types, step);
        }
        return types;
    }

    private Optional<TableName> claim(TrackedTable tracked, TableName name) {
        return Optional.ofNullable(claimed.putIfAbsent(name, tracked.shape().name()));
    }

    private PlanRun plan(TableUpdate update, StoredFlow.Table table, PlanSettings settings) {
        TrackedTable tracked = update.tracked();
        TableState state = table.state();
        boolean waits = state.tableHold().isPresent() && table.backlog().changes() > 0;
        SourceChanges sourceChanges = requireNonNullElse(update.sourceChanges(), SourceChanges.NONE);
        SchemaEvent schemaEvent = waits ? state.incoming() : state.incoming().then(tracked.schemaEvent(sourceChanges));
        PlanInput in = PlanInputs.of(settings, new StoredFlow.Table(tracked, state), schemaEvent, sink, now);
        PlanRun run = PlanRun.preview(in, Map.of());
        if (!run.passes().isEmpty()
                || !run.plan().findings().isEmpty()
                || run.followup().load() == Followup.Load.REPLACED) {
            run = PlanRun.preview(objects.among(in, tracked, sink, placed), Map.of());
        }
        // A stand-in that does not fit its column is found when the layout is made.
        PlanInput left = TablePlan.of(run).input();
        run.migrations()
                .forEach(migration -> migration.steps().stream()
                        .filter(Step.OfType.class::isInstance)
                        .forEach(typeSteps::add));
        Optional.ofNullable(left.observed()).ifPresent(result -> results.put(result.name(), result));
        after.add(new StoredFlow.Table(tracked, TableState.of(tracked, left.accepted())));
        run.plan().warnings().forEach(warning -> warnings.add(tracked.stream() + ": " + warning));
        report(tracked, state, run);
        return run;
    }

    private void report(TrackedTable tracked, TableState state, PlanRun run) {
        PlanInput left = run.after();
        // The objects that it drops are made again after every table's statements.
        List<String> sql = new ArrayList<>(run.sqlBeforeRemakes());
        List<Hazard> hazards = new ArrayList<>(run.displacement().dropHazards());
        hazards.addAll(run.tableHazards());
        run.carried().forEach(change -> hazards.addAll(Filters.hazards(change)));
        if (run.followup().load() == Followup.Load.REPLACED) {
            Rebuild rebuild = Rebuild.of(left);
            sql.addAll(rebuild.sql());
            hazards.addAll(rebuild.hazards());
            hazards.add(new Hazard(
                    Hazard.Code.REMOVES_DATA,
                    "Replaces the rows that " + rebuild.migration().table() + " has"));
        }
        Function<Finding, List<Option>> options = PlanInputs.options(left, tracked, state.holds());
        List<PlanReport.PlannedHold> holds = new ArrayList<>();
        for (Finding finding : run.plan().findings()) {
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
                        .add(PlanReport.PlannedHold.of(name, finding, options.apply(finding)));
            }
        }
        // A table that takes no rows and is there as it should be is only recorded.
        boolean changes = run.carried().stream()
                .anyMatch(change -> change.kind() != Change.Kind.TABLE_ADDED
                        || left.settings().movesRows());
        if (!sql.isEmpty() || !hazards.isEmpty() || !holds.isEmpty() || changes) {
            tables.add(new PlanReport.TablePlan(
                    tracked.stream().toString(),
                    PlanInputs.place(left.accepted(), left.desired()).toString(),
                    run.carried(),
                    sql,
                    hazards,
                    holds,
                    null));
        }
    }

    private void stalled(TableName stream, Problem problem) {
        tables.add(PlanReport.TablePlan.unchanged(stream.toString()).with(problem));
    }

    /** Takes the flow's own holds, to name those that are open already. */
    PlanReport report(List<Hold> flowHolds) {
        List<PlanReport.PlannedHold> pipeline = new ArrayList<>();
        if (!existing.isEmpty()) {
            List<Change> changes =
                    existing.stream().flatMap(hold -> hold.changes().stream()).toList();
            List<List<Option>> options =
                    existing.stream().map(PlanReport.PlannedHold::options).toList();
            String name = flowHolds.stream()
                    .filter(hold -> hold.state().isOpen()
                            && Set.copyOf(hold.finding().changes()).equals(Set.copyOf(changes)))
                    .map(Hold::name)
                    .findFirst()
                    .orElse(null);
            pipeline.add(
                    PlanReport.PlannedHold.of(name, ExistingTables.finding(changes), ExistingTables.options(options)));
        }
        flowHolds.stream()
                .filter(hold -> hold.undecided()
                        && hold.finding().scope() != Scope.PIPELINE
                        && hold.finding().scope() != Scope.OBJECT)
                .forEach(this::list);
        tables.sort(Comparator.comparing(PlanReport.TablePlan::stream));
        return objects.addTo(new PlanReport(tables, pipeline, warnings), flowHolds, sink.isSource());
    }

    /** Adds to its table a hold that a feed opened, of which the planner knows nothing. */
    private void list(Hold hold) {
        Finding finding = hold.finding();
        String stream = requireNonNull(finding.changes().get(0).from());
        PlanReport.TablePlan was = tables.stream()
                .filter(table -> table.stream().equals(stream))
                .findFirst()
                .orElse(PlanReport.TablePlan.unchanged(stream));
        List<PlanReport.PlannedHold> holds = new ArrayList<>(was.holds());
        holds.add(PlanReport.PlannedHold.of(hold.name(), finding, hold.options()));
        tables.remove(was);
        tables.add(new PlanReport.TablePlan(
                stream, was.table(), was.changes(), was.sql(), was.hazards(), holds, was.problem()));
    }

    /** The records as they would be afterwards. */
    StoredFlow stored() {
        Set<String> patterns = settings.source().streamNames();
        return new StoredFlow(
                FlowState.NEW.with(new Capture(null, false, null, null, patterns, List.of())),
                StoredStatus.NONE,
                after);
    }

    Map<TableName, ObservedTable> results() {
        return results;
    }
}
