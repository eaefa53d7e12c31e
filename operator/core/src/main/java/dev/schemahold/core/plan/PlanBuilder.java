package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.HoldRisk;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Policy;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StreamSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan while it is being drawn up. A change that holds the whole table is carried here like any other, and noted:
 * the plan is then what {@code apply} would do, and is thrown away unless someone asked for that.
 */
final class PlanBuilder {
    final PlanInput in;
    final PlannedTable table;
    final List<PlannedMapping> mappings = new ArrayList<>();
    final List<Change> carried = new ArrayList<>();
    final List<Change> tableChanges = new ArrayList<>();
    final Set<String> tableReasons = new LinkedHashSet<>();
    final Set<String> tableAdvice = new LinkedHashSet<>();
    final Set<Integer> blocked = new TreeSet<>();
    /** Column mappings that are not read again while their hold is open. */
    final Set<Integer> deferred = new TreeSet<>();

    final Set<Integer> purge = new TreeSet<>();
    final Set<Integer> discard = new TreeSet<>();
    final List<String> warnings;
    List<Integer> key;

    @Nullable
    String deletedAt;

    @Nullable
    String syncedAt;

    Followup.Load load = Followup.Load.NONE;
    boolean truncate;
    boolean forget;
    SinkOnlyData sinkOnly;

    /** The source table's name, as it is accepted once the plan has run. */
    String sourceName;

    /** See {@link AcceptedSchema#missingSince}. */
    @Nullable
    Instant missingSince;
    /** Whether a change that holds the table takes a cast that may fail. */
    boolean mayNotConvert;
    /** Why the changes that hold the table cannot be carried in place. */
    @Nullable
    String onlyResync;

    @Nullable
    String refusal;

    private final Map<String, Action> decisions;
    private final Set<String> answered = new HashSet<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Set<String> dismissed = new TreeSet<>();

    private final boolean masked;
    private int lastId;

    PlanBuilder(PlanInput in, Map<String, Action> decisions) {
        this.in = in;
        this.decisions = decisions;
        table = new PlannedTable(
                in.desired().table(),
                in.observed(),
                in.facts().types(),
                in.settings().dialect(),
                in.settings().objects().views(),
                in.settings().movesRows());
        in.accepted().mappings().forEach(mapping -> mappings.add(new PlannedMapping(mapping)));
        key = in.accepted().key();
        deletedAt = in.accepted().deletedAt();
        syncedAt = in.accepted().syncedAt();
        lastId = in.accepted().lastId();
        sourceName = in.desired().source().name().toString();
        warnings = new ArrayList<>(in.desired().warnings());
        masked = in.desired().masked();
        boolean mayHaveKeptRows = destination().truncates() != DestinationSettings.Truncates.APPLY;
        sinkOnly = requireNonNullElse(in.accepted().sinkOnly(), SinkOnlyData.NONE.keepingRows(mayHaveKeptRows));
    }

    /** The destination's columns that the source does not fill. */
    Set<String> ownColumns() {
        Set<String> own =
                table.columns().stream().map(ObservedColumn::name).collect(Collectors.toCollection(TreeSet::new));
        mappings.stream()
                .filter(mapping -> mapping.present && mapping.live() && mapping.placed())
                .forEach(mapping -> own.remove(mapping.place().name()));
        Optional.ofNullable(syncedAt).ifPresent(own::remove);
        return own;
    }

    /** Whether someone else made the column. */
    boolean isForeign(ObservedColumn column) {
        return ownerOf(column).isEmpty()
                && !column.name().equals(deletedAt)
                && !column.name().equals(syncedAt);
    }

    /** Whether the table has no row and no column that the source lacks. */
    boolean mirrorsSource() {
        Capabilities source = in.settings().stream().source();
        return source.rereadable()
                && source.sendsDeletes()
                && !sinkOnly.keptRows()
                && ownColumns().isEmpty();
    }

    /** Whether the table has nothing that the source lacks, and no hold but this column's, so that a resync would cost nothing. */
    boolean isPlainCopy(PlannedMapping held) {
        return mirrorsSource()
                && Set.of(held.id).containsAll(in.facts().parked())
                && mappings.stream().allMatch(mapping -> mapping == held || mapping.isAsAccepted());
    }

    DestinationSettings destination() {
        return in.settings().destination();
    }

    BackfillPlanner backfills() {
        return new BackfillPlanner(in.settings().stream().source(), !keyless());
    }

    boolean keyless() {
        return in.settings().movesRows() && in.desired().key().isEmpty();
    }

    /** Whether someone has decided on a hold that is smaller than the table. */
    boolean decidesColumns() {
        return decisions.keySet().stream().anyMatch(subject -> !subject.equals(Finding.TABLE));
    }

    boolean parked(PlannedMapping mapping) {
        return in.facts().parked().contains(mapping.id);
    }

    /** Whether the stream takes the column, and the source sends values of it or some are still held. */
    boolean hasValuesToDeliver(PlannedMapping mapping) {
        return !mapping.seen.excluded()
                && (mapping.present || (parked(mapping) && mapping.status != ColumnMapping.Status.EXCLUDED));
    }

    boolean inKey(PlannedMapping mapping) {
        return key.contains(mapping.id);
    }

    /** Whether a row is of no use without this column, so that the column cannot be held by itself. */
    boolean essential(PlannedMapping mapping) {
        return keyless()
                || inKey(mapping)
                || (mapping.present && mapping.sourceId == in.desired().cursor());
    }

    PlannedMapping add(DesiredColumn column) {
        PlannedMapping mapping = PlannedMapping.of(++lastId, column);
        mappings.add(mapping);
        return mapping;
    }

    Optional<PlannedMapping> mappingOf(int sourceId) {
        return mappings.stream()
                .filter(mapping -> mapping.present && mapping.sourceId == sourceId)
                .findFirst();
    }

    Optional<PlannedMapping> ownerOf(ObservedColumn column) {
        return mappings.stream()
                .filter(mapping -> mapping.columns().stream()
                        .anyMatch(place -> place.name().equals(column.name())))
                .findFirst();
    }

    /** What the policy says, given what a mask and {@code schemaOnly} add to it. */
    Response respond(Difference difference) {
        return respond(difference, true);
    }

    /** The same for a change of type, which may or may not rewrite the table. */
    Response respond(Difference difference, boolean rewrites) {
        StreamSettings stream = in.settings().stream();
        Response response = masked
                ? Response.HOLD_TABLE
                : Policy.decide(stream.schemaPolicy(), stream.typeChanges().forWidening(rewrites), difference);
        boolean unordered = difference == Difference.COLUMN_RENAMED || difference == Difference.COLUMN_DROPPED;
        if (in.settings().movesRows() || response == Response.HOLD_TABLE) {
            return response;
        }
        if (difference == Difference.TABLE_RENAMED || difference == Difference.TABLE_DROPPED) {
            return Response.HOLD_TABLE;
        }
        return unordered ? Response.HOLD_CHANGE : response;
    }

    /** The reason for holding what the policy would not carry, as a clause. */
    String describe(Change change) {
        return change.describe(!in.settings().movesRows());
    }

    String policyReason() {
        SchemaPolicy policy = in.settings().stream().schemaPolicy();
        if (masked) {
            return "the table has a masked column";
        }
        return policy == SchemaPolicy.ACCEPT || policy == SchemaPolicy.VERSION
                ? "mode schemaOnly holds every rename and drop, as whatever writes the rows may still use the old name"
                : "the schemaPolicy is " + Spelling.lowerCamel(policy);
    }

    void holdTable(Change change, String reason, String advice) {
        holdTable(change, reason);
        tableAdvice.add(advice);
    }

    void holdTable(Change change, String reason) {
        tableChanges.add(change);
        if (!reason.isEmpty()) {
            tableReasons.add(reason);
        }
    }

    /** Notes that a change is left as it is, just as if someone had discarded it. */
    void dismiss(Finding finding) {
        dismissed.add(finding.signature());
    }

    /** Whether someone discarded this change. That is remembered for as long as plans keep finding it. */
    boolean dismissed(String subject, Change change) {
        if (in.accepted().dismissed().isEmpty()) {
            return false;
        }
        String signature = Finding.signature(subject, List.of(change));
        boolean known = in.accepted().dismissed().contains(signature);
        if (known) {
            dismissed.add(signature);
        }
        return known;
    }

    /**
     * Raises a finding, unless it was discarded before and keeps nothing back now.
     *
     * @return what someone decided about it, or null when it stays as it is
     */
    @Nullable
    Action raise(Finding finding) {
        boolean onlyWhileParked = dismissed(finding.subject(), finding.changes().get(0)) || finding.onlyWhileParked();
        if (onlyWhileParked && !in.facts().parked().contains(finding.column())) {
            return null;
        }
        Action decision = decisions.get(finding.subject());
        if (decision != null) {
            answered.add(finding.subject());
        }
        if (decision == null) {
            Finding raised = finding.holding(finding.column(), onlyWhileParked);
            findings.add(in.settings().movesRows() ? raised : raised.risking(HoldRisk.SCHEMA_ONLY));
        } else if (decision == Action.DISCARD) {
            if (!finding.aboutValues()) {
                dismissed.add(finding.signature());
            }
            if (finding.column() != 0) {
                discard.add(finding.column());
            }
        } else if (!finding.aboutValues()) {
            carried.addAll(finding.changes());
        }
        return decision;
    }

    /** Whether a finding has taken the decision on this subject, which then approves no other. */
    boolean answered(String subject) {
        return answered.contains(subject);
    }

    /** Whether a decision asks for the change to be made. A restore is then refused if that takes any DDL. */
    static boolean carries(@Nullable Action decision) {
        return decision == Action.APPLY || decision == Action.RESTORE;
    }

    /** A hold on a column that is not blocked keeps back only the values that do not fit. */
    private Finding narrowed(Finding finding) {
        return finding.risks(HoldRisk.COLUMN) && finding.column() != 0 && !blocked.contains(finding.column())
                ? finding.risking(HoldRisk.COLUMN_MISFITS)
                : finding;
    }

    Plan finish() {
        DesiredTable desired = in.desired();
        Set<Integer> reread = new TreeSet<>();
        for (PlannedMapping mapping : mappings) {
            if (mapping.stale && mapping.placed() && !blocked.contains(mapping.id) && !deferred.contains(mapping.id)) {
                mapping.stale = false;
                if (mapping.present && mapping.live()) {
                    reread.add(mapping.id);
                }
            }
        }
        boolean reshaped = !in.facts().parked().isEmpty() && !carried.isEmpty();
        // The option restore shows no hazard, so it approves no loss.
        load = backfills()
                .loadFor(
                        load,
                        reread,
                        key,
                        reshaped,
                        decisions.values().stream().anyMatch(action -> action != Action.RESTORE));
        boolean reads = in.settings().stream().source().backfills()
                && !in.sourceChanges().gone();
        Followup followup = new Followup(
                reads ? load : Followup.Load.NONE,
                reads ? reread : Set.of(),
                reads ? in.sourceChanges().parts() : List.of(),
                discard,
                purge,
                truncate,
                forget);
        ObservedTable after = table.result();
        AcceptedSchema accepted = new AcceptedSchema(
                after == null ? null : after.name(),
                desired.source().id(),
                sourceName,
                after == null
                        ? List.of()
                        : mappings.stream().map(PlannedMapping::mapping).toList(),
                after == null ? List.of() : key,
                lastId,
                dismissed,
                after == null ? null : deletedAt,
                after == null ? null : syncedAt,
                after == null ? null : desired.filter(),
                sinkOnly,
                after == null ? null : missingSince);
        return new Plan(
                after == null ? Plan.State.IDLE : Plan.State.FLOWING,
                accepted,
                List.copyOf(table.steps()),
                after,
                Stream.concat(tableChanges.stream(), carried.stream())
                        .distinct()
                        .toList(),
                findings.stream().map(this::narrowed).toList(),
                blocked,
                followup,
                warnings,
                refusal);
    }
}
