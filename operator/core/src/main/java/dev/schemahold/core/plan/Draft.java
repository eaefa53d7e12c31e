package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Policy;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StreamSettings;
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
 * the draft is then what {@code apply} would do, and is thrown away unless someone asked for that.
 */
final class Draft {
    final Situation in;
    final Sketch table;
    final List<Slot> slots = new ArrayList<>();
    final List<Change> carried = new ArrayList<>();
    final List<Change> tableChanges = new ArrayList<>();
    final Set<String> tableReasons = new LinkedHashSet<>();
    final Set<Integer> blocked = new TreeSet<>();
    /** Bindings that are not read again while their hold is open. */
    final Set<Integer> deferred = new TreeSet<>();

    final Set<Integer> purge = new TreeSet<>();
    final Set<Integer> discard = new TreeSet<>();
    final List<String> warnings;
    List<Integer> key;

    @Nullable
    String deletedAt;

    Followup.Load load = Followup.Load.NONE;
    boolean truncate;
    boolean forget;
    Safeguards safeguards;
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

    Draft(Situation in, Map<String, Action> decisions) {
        this.in = in;
        this.decisions = decisions;
        table = new Sketch(in.desired().table(), in.observed(), in.rules().dialect());
        in.contract().bindings().forEach(binding -> slots.add(new Slot(binding)));
        key = in.contract().key();
        deletedAt = in.contract().deletedAt();
        lastId = in.contract().lastId();
        warnings = new ArrayList<>(in.desired().warnings());
        masked = in.desired().masked();
        boolean mayHaveKeptRows = destination().truncates() != DestinationSettings.Truncates.APPLY;
        safeguards = requireNonNullElse(in.contract().safeguards(), Safeguards.NONE.keepingRows(mayHaveKeptRows));
    }

    /** The destination's columns that the source does not fill. */
    Set<String> ownColumns() {
        Set<String> own =
                table.columns().stream().map(ObservedColumn::name).collect(Collectors.toCollection(TreeSet::new));
        slots.stream()
                .filter(slot -> slot.present && slot.live() && slot.placed())
                .forEach(slot -> own.remove(slot.place().name()));
        return own;
    }

    /** Whether the table has no row and no column that the source lacks. */
    boolean mirrorsSource() {
        Capabilities source = in.rules().stream().source();
        return source.rereadable()
                && source.sendsDeletes()
                && !safeguards.keptRows()
                && ownColumns().isEmpty();
    }

    /** Whether the table has nothing that the source lacks, and no hold but this column's, so that a resync would cost nothing. */
    boolean isPlainCopy(Slot held) {
        return mirrorsSource()
                && Set.of(held.id).containsAll(in.facts().parked())
                && slots.stream().allMatch(slot -> slot == held || slot.isAsAccepted());
    }

    DestinationSettings destination() {
        return in.rules().destination();
    }

    BackfillPlanner backfills() {
        return new BackfillPlanner(in.rules().stream().source(), !keyless());
    }

    boolean keyless() {
        return in.rules().movesRows() && in.desired().key().isEmpty();
    }

    /** Whether someone has decided on a hold that is smaller than the table. */
    boolean decidesColumns() {
        return decisions.keySet().stream().anyMatch(subject -> !subject.equals(Finding.TABLE));
    }

    boolean parked(Slot slot) {
        return in.facts().parked().contains(slot.id);
    }

    boolean inKey(Slot slot) {
        return key.contains(slot.id);
    }

    /** Whether a row is of no use without this column, so that the column cannot be held by itself. */
    boolean essential(Slot slot) {
        return keyless()
                || inKey(slot)
                || (slot.present && slot.sourceId == in.desired().cursor());
    }

    Slot add(DesiredColumn column) {
        Slot slot = Slot.of(++lastId, column);
        slots.add(slot);
        return slot;
    }

    Optional<Slot> slotOf(int sourceId) {
        return slots.stream()
                .filter(slot -> slot.present && slot.sourceId == sourceId)
                .findFirst();
    }

    Optional<Slot> ownerOf(ObservedColumn column) {
        return slots.stream()
                .filter(slot ->
                        slot.columns().stream().anyMatch(place -> place.name().equals(column.name())))
                .findFirst();
    }

    /** What the policy says, given what a mask and {@code schemaOnly} add to it. */
    Response respond(Difference difference) {
        StreamSettings stream = in.rules().stream();
        Response response =
                masked ? Response.HOLD_TABLE : Policy.decide(stream.schemaPolicy(), stream.typeChanges(), difference);
        boolean unordered = difference == Difference.COLUMN_RENAMED || difference == Difference.COLUMN_DROPPED;
        return unordered && !in.rules().movesRows() && response != Response.HOLD_TABLE
                ? Response.HOLD_CHANGE
                : response;
    }

    /** The reason for holding what the policy would not carry, as a clause. */
    String policyReason() {
        SchemaPolicy policy = in.rules().stream().schemaPolicy();
        if (masked) {
            return "the table has a masked column";
        }
        return policy == SchemaPolicy.ACCEPT || policy == SchemaPolicy.VERSION
                ? "a schemaOnly stream cannot order that with the rows"
                : "the schemaPolicy is " + Spelling.lowerCamel(policy);
    }

    void holdTable(Change change, String reason) {
        tableChanges.add(change);
        if (!reason.isEmpty()) {
            tableReasons.add(reason);
        }
    }

    /** Whether someone discarded this change. That is remembered for as long as plans keep finding it. */
    boolean dismissed(String subject, Change change) {
        if (in.contract().dismissed().isEmpty()) {
            return false;
        }
        String signature = Finding.signature(subject, List.of(change));
        boolean known = in.contract().dismissed().contains(signature);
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
        boolean lazy = dismissed(finding.subject(), finding.changes().get(0)) || finding.lazy();
        if (lazy && !in.facts().parked().contains(finding.column())) {
            return null;
        }
        Action decision = decisions.get(finding.subject());
        if (decision != null) {
            answered.add(finding.subject());
        }
        if (decision == null) {
            findings.add(new Finding(
                    finding.subject(),
                    finding.scope(),
                    finding.changes(),
                    finding.message(),
                    finding.column(),
                    lazy,
                    finding.actions(),
                    finding.setting()));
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

    Plan finish() {
        Desired desired = in.desired();
        Set<Integer> reread = new TreeSet<>();
        for (Slot slot : slots) {
            if (slot.stale && slot.placed() && !blocked.contains(slot.id) && !deferred.contains(slot.id)) {
                slot.stale = false;
                if (slot.present && slot.live()) {
                    reread.add(slot.id);
                }
            }
        }
        boolean reshaped = !in.facts().parked().isEmpty() && !carried.isEmpty();
        load = backfills().loadFor(load, reread, key, reshaped, !decisions.isEmpty());
        boolean reads = in.rules().reads() && !in.news().gone();
        Followup followup = new Followup(
                reads ? load : Followup.Load.NONE,
                reads ? reread : Set.of(),
                reads ? in.news().parts() : List.of(),
                discard,
                purge,
                truncate,
                forget);
        ObservedTable after = table.result();
        Contract contract = new Contract(
                after == null ? null : after.name(),
                desired.source().id(),
                desired.source().name().toString(),
                after == null ? List.of() : slots.stream().map(Slot::binding).toList(),
                after == null ? List.of() : key,
                lastId,
                dismissed,
                after == null ? null : deletedAt,
                safeguards);
        return new Plan(
                after == null ? Plan.State.IDLE : Plan.State.FLOWING,
                contract,
                List.copyOf(table.steps()),
                after,
                Stream.concat(tableChanges.stream(), carried.stream())
                        .distinct()
                        .toList(),
                findings,
                blocked,
                followup,
                warnings,
                refusal);
    }
}
