package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.object.ObjectChange;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.object.PlacedTable;
import dev.schemahold.core.object.WantedObject;
import dev.schemahold.core.object.WantedObjects;
import dev.schemahold.core.plan.Displacement;
import dev.schemahold.core.plan.KnownObjects;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.SinkView;
import dev.schemahold.spi.sink.SinkObjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a sync would do to a flow's schema objects, once its tables had been planned and loaded. */
public final class ObjectPreview {

    private final FlowSettings settings;
    private final Dialect dialect;
    private final SinkObjects sink;
    private final ObjectLedger ledger;
    private final ObjectListing source;
    private final List<PlacedTable> tables = new ArrayList<>();
    private final List<Migration> migrations = new ArrayList<>();
    private final List<Displacement.Drop> drops = new ArrayList<>();
    private final List<Displacement.Remake> remakes = new ArrayList<>();
    private ObjectPlans.@Nullable Result result;

    public ObjectPreview(
            FlowSettings settings, Dialect dialect, SinkObjects sink, ObjectLedger ledger, ObjectListing source) {
        this.settings = settings;
        this.dialect = dialect;
        this.sink = sink;
        this.ledger = ledger;
        this.source = source;
    }

    public KnownObjects known() {
        return ledger.known(source);
    }

    /**
     * The input with the objects around its table, apart from those that earlier tables drop.
     *
     * @param flowTables by their names in the destination
     */
    public PlanInput among(
            PlanInput in, TrackedTable tracked, SinkView view, Map<TableName, StoredFlow.Table> flowTables) {
        return new ObjectsAround(
                        settings,
                        sink,
                        ledger,
                        view.isSource(),
                        name -> withoutDropped(sink.inspect(Set.of(name), Set.of())),
                        view.tables(),
                        flowTables::get)
                .addTo(in, tracked);
    }

    private ObjectListing withoutDropped(ObjectListing listing) {
        Set<ObjectName> dropped = drops.stream().map(Displacement.Drop::name).collect(toSet());
        return listing.having(listing.objects().values().stream()
                .filter(object -> !dropped.contains(object.name()))
                .toList());
    }

    /** Takes a table, with its plan unless it would not run. */
    public void add(StoredFlow.Table table, StreamSettings stream, @Nullable PlanRun run) {
        TrackedTable tracked = table.tracked();
        ObservedTable observed = run == null ? null : run.after().observed();
        List<Migration> planned = run == null ? List.of() : run.migrations();
        // The destination has its objects under the old names.
        boolean renames = planned.stream()
                .flatMap(migration -> migration.steps().stream())
                .anyMatch(step -> step instanceof Step.RenameTable || step instanceof Step.RenameColumn);
        boolean settled = run != null && observed != null && run.plan().state() == Plan.State.FLOWING && !renames;
        migrations.addAll(planned);
        if (run != null) {
            drops.addAll(run.displacement().drops());
            remakes.addAll(run.displacement().remakes());
        }
        if (settled && observed != null) {
            // A statement that repeats all of a column has what the table's own steps give it.
            for (SchemaObject made :
                    supposing(ObjectListing.NONE, planned).objects().values()) {
                observed = observed.column(made.name().name()).isEmpty()
                        ? observed
                        : dialect.objects().after(new ObjectStep(null, made, observed, false), observed);
            }
        }
        tables.add(
                tracked.gone() ? 0 : tables.size(),
                new PlacedTable(
                        tracked.id(),
                        stream,
                        tracked.shape(),
                        tracked.nameHistory(),
                        run == null ? table.state().accepted() : run.after().accepted(),
                        observed,
                        !settled
                                ? PlacedTable.State.UNSETTLED
                                : tracked.gone() ? PlacedTable.State.GONE : PlacedTable.State.CURRENT,
                        table.state().parked().held().keySet(),
                        !TableStandings.isLoaded(table.state())));
    }

    /** Adds to the report of the tables. It takes the flow's own holds, to name those that are open already. */
    public PlanReport addTo(PlanReport report, List<Hold> holds, boolean sameDatabase) {
        if (!WantedObjects.areAskedFor(settings, dialect) && ledger.equals(ObjectLedger.EMPTY)) {
            return report;
        }
        ObjectPlans plans = new ObjectPlans(settings, dialect, sink);
        ObjectLedger left = ledger.with(drops.stream()
                .map(drop -> requireNonNull(ledger.records().get(drop.key()))
                        .pending(ObjectRecord.Displaced.WITH_NO_DECISION, drop.grants()))
                .toList());
        Function<Set<String>, ObjectPlans.Result> plan = failing -> plans.plan(
                tables, source, left, failing, sameDatabase, listing -> supposing(withoutDropped(listing), migrations));
        Set<String> violatedBefore = ObjectHolds.violated(holds);
        ObjectPlans.Result planned = plan.apply(Set.of());
        // The source's rows satisfy its own constraints.
        Map<String, Long> violated = planned.plan().changes().stream()
                .filter(change -> change.held() == null
                        && change.ready()
                        && (!change.carried() || violatedBefore.contains(change.subject())))
                .collect(toMap(ObjectChange::subject, change -> violations(plans, change), Long::max));
        violated.entrySet().removeIf(count -> count.getValue() == 0);
        if (!violated.isEmpty()) {
            planned = plan.apply(violated.keySet());
        }
        result = planned;
        Map<String, PlanReport.TablePlan> byStream = new LinkedHashMap<>();
        List<PlanReport.TablePlan> all = new ArrayList<>();
        report.tables()
                .forEach(table ->
                        Optional.ofNullable(byStream.put(table.stream(), table)).ifPresent(all::add));
        Map<String, Hold> open =
                ObjectHolds.open(holds).collect(toMap(hold -> hold.finding().subject(), hold -> hold));
        List<String> unmade = new ArrayList<>();
        for (ObjectChange change : planned.plan().changes()) {
            Hold hold = open.get(change.subject());
            String name = hold != null && ObjectHolds.isAbout(hold, change) ? hold.name() : null;
            long violations = violated.getOrDefault(change.subject(), 0L);
            boolean uncounted =
                    name != null && hold != null && ObjectHolds.isViolation(hold) && change.violations() == null;
            Finding finding = change.held() != null
                    ? change.finding()
                    : violations > 0 || uncounted ? change.violatedBy(violations) : null;
            Optional<String> lack = finding == null && change.ready() ? lack(change) : Optional.empty();
            lack.ifPresent(unmade::add);
            if (finding != null || (change.ready() && !change.sql().isEmpty() && lack.isEmpty())) {
                String table = change.step().name().table().toString();
                byStream.merge(
                        change.stream(),
                        finding == null
                                ? new PlanReport.TablePlan(
                                        change.stream(),
                                        table,
                                        change.remakes(left) ? List.of() : List.of(change.change()),
                                        change.sql(),
                                        change.hazards(),
                                        List.of(),
                                        null)
                                : new PlanReport.TablePlan(
                                        change.stream(),
                                        table,
                                        List.of(),
                                        List.of(),
                                        List.of(),
                                        List.of(PlanReport.PlannedHold.of(name, finding, change.options())),
                                        null),
                        PlanReport.TablePlan::and);
            }
        }
        Set<String> changed =
                planned.plan().changes().stream().map(ObjectChange::key).collect(toSet());
        for (Displacement.Remake remake : remakes) {
            // The objects of a table that is being renamed, or has a renamed column, have not been planned.
            if (!changed.contains(remake.key())) {
                byStream.merge(
                        remake.stream(),
                        new PlanReport.TablePlan(
                                remake.stream(),
                                remake.name().table().toString(),
                                List.of(),
                                remake.sql(),
                                remake.hazards(),
                                List.of(),
                                null),
                        PlanReport.TablePlan::and);
            }
        }
        all.addAll(byStream.values());
        all.sort(Comparator.comparing(PlanReport.TablePlan::stream));
        return new PlanReport(
                all,
                report.pipelineHolds(),
                Stream.of(report.warnings(), plans.warnings(planned, source), unmade)
                        .flatMap(List::stream)
                        .toList(),
                Stream.concat(report.problems().stream(), planned.plan().problems().stream())
                        .toList());
    }

    /** Why it would not be made. A declared object says nothing of the functions that it calls, so the server is asked whether it has them. */
    private Optional<String> lack(ObjectChange change) {
        if (change.objection() != null) {
            return Optional.of(change.unmade(change.objection()));
        }
        ObjectStep step = change.step();
        SchemaObject object = step.to();
        return object == null || change.carried() || !object.definition().isNative()
                ? Optional.empty()
                : sink.missingFunction(object, step.table(), change.schema()).map(change::unmade);
    }

    /** A table or a column that is yet to be made has no rows to count. */
    private long violations(ObjectPlans plans, ObjectChange change) {
        try {
            return plans.violations(change);
        } catch (Failure failure) {
            if (failure.reason() != Reason.STATEMENT_FAILED) {
                throw failure;
            }
            return 0;
        }
    }

    /** The objects as the tables' own steps would leave them. */
    private ObjectListing supposing(ObjectListing observed, List<Migration> planned) {
        Map<ObjectName, SchemaObject> objects = new LinkedHashMap<>(observed.objects());
        for (Migration migration : planned) {
            TableName table = migration.table();
            for (Step step : migration.steps()) {
                if (step instanceof Step.CreateTable create) {
                    create.columns()
                            .forEach(column -> suppose(
                                    objects,
                                    table,
                                    new Step.AddColumn(column, create.fills().get(column.name())),
                                    create.key().contains(column.name())));
                    Optional.ofNullable(dialect.objects().keyName(table))
                            .ifPresent(name -> set(
                                    objects,
                                    ObjectName.of(ObjectName.Kind.KEY_NAME, table),
                                    new Definition.KeyName(name)));
                } else if (step instanceof Step.AddColumn add) {
                    suppose(objects, table, add, false);
                } else if (step instanceof Step.SetDefault set) {
                    set(
                            objects,
                            new ObjectName(ObjectName.Kind.DEFAULT, table, set.column()),
                            set.value() == null ? null : new Definition.Default(null, set.value()));
                } else if (step instanceof Step.SetNullable set) {
                    set(
                            objects,
                            new ObjectName(ObjectName.Kind.NOT_NULL, table, set.column()),
                            set.nullable() ? null : new Definition.NotNull());
                } else if (step instanceof Step.DropColumn drop) {
                    objects.values()
                            .removeIf(object -> object.uses().contains(ObjectName.column(table, drop.column())));
                }
            }
        }
        return observed.having(objects.values());
    }

    private static void suppose(
            Map<ObjectName, SchemaObject> objects, TableName table, Step.AddColumn add, boolean inKey) {
        Column column = add.column();
        ObjectName name = ObjectName.column(table, column.name());
        Definition fill =
                column.defaultValue() == null ? add.fill() : new Definition.Default(null, column.defaultValue());
        set(objects, name.as(ObjectName.Kind.NOT_NULL), column.nullable() || inKey ? null : new Definition.NotNull());
        set(
                objects,
                name.as(
                        fill instanceof Definition.Generated
                                ? ObjectName.Kind.GENERATED
                                : fill instanceof Definition.Identity
                                        ? ObjectName.Kind.IDENTITY
                                        : ObjectName.Kind.DEFAULT),
                fill);
    }

    private static void set(Map<ObjectName, SchemaObject> objects, ObjectName name, @Nullable Definition definition) {
        objects.compute(name, (same, was) -> definition == null ? null : new SchemaObject(name, definition, Set.of()));
    }

    /** The preview under other settings, of a destination that is imagined to have all that this one wanted. */
    public ObjectPreview then(FlowSettings next) {
        List<WantedObject> wanted = result == null
                ? List.of()
                : result.wanted().stream()
                        .filter(object -> object.object() != null)
                        .toList();
        ObjectListing made = ObjectListing.NONE.having(
                wanted.stream().map(object -> requireNonNull(object.object())).toList());
        return new ObjectPreview(
                next,
                dialect,
                imagined(made),
                ObjectLedger.EMPTY.with(
                        wanted.stream().map(ObjectRecord::asWanted).toList()),
                source);
    }

    /** A destination that has these objects and no rows. */
    public static SinkObjects imagined(ObjectListing objects) {
        return new SinkObjects() {
            @Override
            public ObjectListing inspect(Set<TableName> names, Set<String> schemas) {
                return objects;
            }

            @Override
            public long count(String query, @Nullable String schema) {
                return 0;
            }

            @Override
            public void run(
                    List<ObjectStep> steps, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
                throw new UnsupportedOperationException("A preview changes nothing");
            }
        };
    }
}
