package dev.schemahold.engine.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.NameUse;
import dev.schemahold.core.plan.Options;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanSettings;
import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.plan.TypeChoice;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.type.UserType;
import dev.schemahold.engine.filter.RowFilter;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TableOwners;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts together what the planner needs, in the same way for a sync and for a preview. */
public final class PlanInputs {
    private static final Option LAST_RESORT = new Option(
            Action.DISCARD,
            "The table is gone at the source, so it cannot be read again. Drops its queued changes and leaves the destination as it is.",
            List.of(),
            List.of(new Hazard(Hazard.Code.REMOVES_DATA, "Drops the queued changes, which the source no longer has")));

    private PlanInputs() {}

    /** What there is to plan for a table whose next rows come with this event. */
    public static PlanInput of(
            PlanSettings settings, StoredFlow.Table table, SchemaEvent event, SinkView sink, Instant now) {
        AcceptedSchema accepted = table.state().accepted();
        DesiredTable desired = desired(settings, table.tracked(), event.shape(), sink.isSource());
        if (!table.tracked().gone()) {
            // It fails for a filter that does not suit the newest shape. Rows in an earlier one can be read again.
            RowFilter.of(
                    settings.stream(), table.tracked().shape(), table.tracked().nameHistory());
        }
        TableName name = place(accepted, desired);
        // A table that is gone at both ends needs no name.
        TableName rival = accepted.established() || !event.sourceChanges().gone()
                ? sink.rival().apply(table.tracked(), name).orElse(null)
                : null;
        if (rival != null && accepted.established()) {
            throw new Failure(TableOwners.taken(name, List.of()));
        }
        ObservedTable observed = rival == null ? sink.tables().apply(name) : null;
        boolean occupied =
                !accepted.established() && observed != null && sink.asks().test(tx -> hasRows(tx, observed));
        Set<String> filled = observed == null ? Set.of() : filled(settings, accepted, desired, observed, sink);
        PlanInput.Facts facts = facts(
                table.tracked(),
                table.state(),
                occupied,
                filled,
                newName(settings, observed, desired.table(), sink),
                rival);
        PlanInput in = new PlanInput(settings, accepted, desired, observed, event.sourceChanges(), facts, now);
        PlanInput newest = table.tracked().shape().sameShape(event.shape()) ? null : latest(in, table.tracked());
        PlanInput typed = in.with(facts.with(types(in, newest, table.tracked(), sink)));
        return newest == null ? typed : WriteConflicts.beforeKey(typed, newest.desired());
    }

    /** For {@link PlanInput.Facts#types}. A hold's resync goes by the source's newest shape. */
    private static Map<TableName, ObservedType> types(
            PlanInput in, @Nullable PlanInput newest, TrackedTable tracked, SinkView sink) {
        List<UserType> wanted = Stream.concat(Stream.of(in), Stream.ofNullable(newest))
                .flatMap(each -> TypeChoice.toInspect(each).stream())
                .distinct()
                .toList();
        if (wanted.isEmpty()) {
            return Map.of();
        }
        Map<TableName, ObservedType> found = new HashMap<>(sink.types().apply(wanted));
        if (sink.isSource()) {
            Set<String> ids = Stream.of(in.desired().source(), tracked.shape())
                    .flatMap(shape -> shape.columns().stream())
                    .flatMap(column -> column.type().userTypes().stream())
                    .map(UserType::id)
                    .collect(toSet());
            found.replaceAll((name, type) -> ids.contains(type.type().id())
                    ? new ObservedType(type.type(), ObservedType.Access.SOURCE, true, Map.of())
                    : type);
        }
        return found;
    }

    public static DesiredTable desired(
            PlanSettings settings, TrackedTable tracked, SourceTable shape, boolean sameDatabase) {
        DesiredTable desired = DesiredTable.of(
                shape, tracked.nameHistory(), settings.stream(), settings.destination(), settings.dialect());
        if (sameDatabase && desired.table().equals(shape.name())) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the table would be copied onto itself",
                    "Give the destination another schema, or the stream another table");
        }
        if (desired.table().schema().equalsIgnoreCase(StateStore.SCHEMA)) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    StateStore.SCHEMA + " is reserved for the state store",
                    "Give the destination another schema");
        }
        return desired;
    }

    private static NameUse newName(
            PlanSettings settings, @Nullable ObservedTable table, TableName wanted, SinkView sink) {
        if (table == null
                || table.name().equals(wanted)
                || settings.destination().renamedTables() == DestinationSettings.RenamedTables.HOLD) {
            return NameUse.FREE;
        }
        ObservedTable other = sink.tables().apply(wanted);
        // A sink that ignores case finds the table itself.
        boolean taken = other != null
                && !(wanted.toString().equalsIgnoreCase(table.name().toString())
                        && other.columns().equals(table.columns()));
        return taken ? sink.nameUse().apply(wanted) : NameUse.FREE;
    }

    /** The name under which to look for the table in the destination. */
    public static TableName place(AcceptedSchema accepted, DesiredTable desired) {
        return requireNonNullElse(accepted.table(), desired.table());
    }

    public static boolean hasRows(SinkTransaction tx, ObservedTable table) {
        if (table.columns().isEmpty()) {
            return false;
        }
        ObservedColumn first = table.columns().get(0);
        Target target = new Target(table.name(), List.of(Column.optional(first.name(), first.type())), 0);
        return !tx.read(target, Query.all().page(List.of(), List.of(), 1)).isEmpty();
    }

    /** For {@link PlanInput.Facts#filled}. The sink is asked only about a column that a new one at the source would take over. */
    private static Set<String> filled(
            PlanSettings settings, AcceptedSchema accepted, DesiredTable desired, ObservedTable table, SinkView sink) {
        if (!accepted.established()
                || !settings.stream().source().backfills()
                || !settings.destination().backfill()) {
            return Set.of();
        }
        UnaryOperator<String> fold = settings.dialect()::foldName;
        Set<String> unplaced = desired.columns().stream()
                .filter(column -> !column.excluded())
                .map(column -> fold.apply(column.column().name()))
                .collect(Collectors.toCollection(HashSet::new));
        Set<String> owned = new HashSet<>();
        for (ColumnMapping mapping : accepted.mappings()) {
            for (SinkColumn place : mapping.columns()) {
                unplaced.remove(fold.apply(place.name()));
                owned.add(place.id());
            }
        }
        return table.columns().stream()
                .filter(column -> unplaced.contains(fold.apply(column.name()))
                        && (column.id().isEmpty() || !owned.contains(column.id())))
                .filter(column -> sink.asks()
                        .test(tx -> tx.countFilled(new Target(table.name(), List.of(column.column()), 0), 1) > 0))
                .map(ObservedColumn::name)
                .collect(toSet());
    }

    static PlanInput.Facts facts(
            TrackedTable tracked,
            TableState state,
            boolean occupied,
            Set<String> filled,
            NameUse newName,
            @Nullable TableName rival) {
        Set<String> open = state.holds().stream()
                .filter(hold -> hold.undecided() && !hold.finding().aboutValues())
                .map(hold -> hold.finding().subject())
                .collect(toSet());
        return new PlanInput.Facts(
                state.parked().held().keySet(),
                open,
                heldSince(state.holds()),
                occupied,
                tracked.discoveredLater(),
                !state.backfills().isEmpty(),
                state.parked().misfits(),
                filled,
                newName,
                Map.of(),
                rival);
    }

    private static Map<String, Instant> heldSince(List<Hold> holds) {
        return holds.stream()
                .filter(Hold::undecided)
                .collect(toMap(hold -> hold.finding().subject(), Hold::openedAt, (first, second) -> first));
    }

    /** The same with the source's newest shape, or null when no table could be made of that. */
    private static @Nullable PlanInput latest(PlanInput in, TrackedTable tracked) {
        if (tracked.gone()) {
            return null;
        }
        try {
            return in.wanting(desired(in.settings(), tracked, tracked.shape(), false));
        } catch (Failure unusable) {
            return null;
        }
    }

    /** The options of a table's findings. */
    public static Function<Finding, List<Option>> options(PlanInput in, TrackedTable tracked, List<Hold> holds) {
        Options options = planned(in, tracked, holds);
        return finding -> {
            List<Option> offered = options.of(finding);
            return tracked.gone() && (offered.isEmpty() || (!in.sourceChanges().gone() && mayFail(finding, offered)))
                    ? Stream.concat(offered.stream(), Stream.of(LAST_RESORT)).toList()
                    : offered;
        };
    }

    /** The rows that are there, or another table's name, may refuse any statement that queued changes wait for. */
    private static boolean mayFail(Finding finding, List<Option> offered) {
        return !finding.actions().contains(Action.DISCARD)
                && offered.stream().anyMatch(option -> !option.sql().isEmpty());
    }

    private static Options planned(PlanInput in, TrackedTable tracked, List<Hold> holds) {
        PlanInput.Facts was = in.facts();
        PlanInput.Facts facts = new PlanInput.Facts(
                was.parked(),
                was.open(),
                heldSince(holds),
                was.occupied(),
                was.later(),
                was.filling(),
                was.misfits(),
                was.filled(),
                was.newName(),
                was.types(),
                was.rival());
        return new Options(
                in.with(facts),
                latest(in, tracked),
                finding -> holds.stream()
                        .filter(hold ->
                                hold.undecided() && !hold.finding().subject().equals(finding.subject()))
                        .map(Hold::name)
                        .toList());
    }
}
