package dev.schemahold.core.object;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.Grants;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.settings.SchemaPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares the objects that are wanted, those that the flow has recorded as its own, and those that the destination has. Pure. Like the
 * planner of tables it compares levels, so a pass after a stop finds whatever is left to do.
 */
public final class ObjectPlanner {

    private static final int LONGEST_SHOWN = 300;

    private final ObjectInput in;
    private final ObjectSteps steps;
    private final Map<String, PlacedTable> tables = new HashMap<>();
    private final Map<ObjectName, WantedObject> wanted = new LinkedHashMap<>();
    private final RecordedObjects own;

    /** What the changes so far make or drop with no decision. */
    private final Set<ObjectName> changed = new HashSet<>();

    private final Set<ObjectName> leftOut = new HashSet<>();
    private final Set<String> dismissed = new TreeSet<>();
    private final List<ObjectChange> changes = new ArrayList<>();
    private final Set<String> unknown = new HashSet<>();
    private final Map<ObjectName, Long> positions = new HashMap<>();
    private final Set<ObjectName> numbered = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();

    private ObjectPlanner(ObjectInput in) {
        this.in = in;
        steps = new ObjectSteps(in.dialect(), in.observed(), in.tables());
        in.tables().forEach(table -> tables.put(table.id(), table));
        in.wanted().forEach(object -> wanted.put(object.name(), object));
        own = new RecordedObjects(in, tables, wanted);
        own.unsettled().forEach(key -> unknown.add(ObjectChange.subject(key)));
    }

    public static ObjectPlan plan(ObjectInput in) {
        return new ObjectPlanner(in).plan();
    }

    private ObjectPlan plan() {
        in.observed().leftovers().forEach(this::removeLeftover);
        // What is still used waits until its users have changed.
        List<ObjectRecord> used = new ArrayList<>();
        for (ObjectRecord record : own.surplus()) {
            if (steps.inTheWay(record.name(), observed(record.name()), null).stream()
                    .allMatch(user -> own.isSurplus(user.name()))) {
                remove(record);
            } else {
                used.add(record);
            }
        }
        WantedObject.inOrder(wanted.values()).forEach(this::compare);
        used.forEach(this::remove);
        guardGenerated();
        if (!unknown.isEmpty()) {
            dismissed.addAll(in.ledger().dismissed());
        }
        return new ObjectPlan(
                new ObjectLedger(own.records(), in.settings().destination().carry(), dismissed),
                changes,
                unknown,
                positions,
                numbered,
                own.uncomputed(),
                warnings,
                problems);
    }

    private void removeLeftover(SchemaObject index) {
        ObjectSteps.Steps drop = steps.of(
                new SchemaObject(index.name(), index.definition(), index.uses(), false, null, Grants.NONE),
                null,
                List.of(),
                List.of(),
                user -> null);
        changes.add(new ObjectChange(
                index.name().toString(),
                index.table().toString(),
                true,
                change(Change.Kind.OBJECT_DROPPED, index.name(), index, null),
                "",
                drop.own(),
                drop.all(),
                drop.sql(),
                drop.hazards(),
                null,
                List.of(),
                null,
                true,
                null,
                drop.objection()));
    }

    private void remove(ObjectRecord record) {
        ObjectName name = record.name();
        SchemaObject from = requireNonNull(observed(name));
        List<SchemaObject> users = steps.inTheWay(name, from, null).stream()
                .filter(user -> !changed.contains(user.name()))
                .toList();
        ObjectSteps.Steps drop = steps.of(
                from,
                null,
                List.of(),
                users,
                user -> user.kind() == ObjectName.Kind.FOREIGN_KEY || name.kind() == ObjectName.Kind.GENERATED
                        ? remade(user)
                        : null);
        if (drop.sql().isEmpty()
                || users.stream()
                        .anyMatch(user ->
                                !own.contains(user.name()) && !user.kind().isComment())) {
            // Someone else's object uses it, so it is theirs now.
            own.release(record);
            return;
        }
        boolean mustGo =
                record.carry() != null && (wanted.containsKey(name) || name.kind() == ObjectName.Kind.GENERATED);
        if (!mustGo
                && name.kind() != ObjectName.Kind.GENERATED
                && users.stream()
                        .anyMatch(user -> !user.kind().isComment()
                                && !own.isSurplus(user.name())
                                && !(user.kind() == ObjectName.Kind.FOREIGN_KEY && wanted.containsKey(user.name())))) {
            // What still uses it is held, or its table is. A foreign key may only have been using the wrong one of two
            // indexes.
            unknown.add(ObjectChange.subject(record.key()));
            return;
        }
        PlacedTable table = tables.get(record.owner());
        SchemaPolicy policy = table == null
                ? in.settings().source().objects().policy()
                : table.stream().schemaPolicy();
        boolean carried = record.carry() != null;
        // One that may not stay, as it names a masked column or computes what the source does not, takes no decision.
        boolean forced = mustGo || !from.usable();
        boolean losesData = !carried && (name.kind() == ObjectName.Kind.SEQUENCE || name.kind() == ObjectName.Kind.ROW);
        if (forced || policy != SchemaPolicy.IGNORE) {
            add(
                    new ObjectChange(
                            record.key(),
                            record.stream(),
                            carried,
                            change(Change.Kind.OBJECT_DROPPED, name, from, null),
                            signature(record.key(), "", from),
                            drop.own(),
                            drop.all(),
                            drop.sql(),
                            drop.hazards(),
                            carried ? null : name.table().schema(),
                            results(drop.remade()),
                            forced ? null : losesData ? "that loses data" : heldBy(policy),
                            true,
                            null,
                            drop.objection()),
                    name);
        }
    }

    private void compare(WantedObject want) {
        ObjectRecord record = own.record(want.key());
        SchemaObject to = want.object();
        SchemaObject found = observed(want.name());
        if (want.status() == WantedObject.Status.LEFT_OUT || want.status() == WantedObject.Status.UNKNOWN) {
            setAside(want, record);
        } else if (to == null) {
            if (found != null && !own.isSurplus(want.name())) {
                differ(want, null, found, null);
            }
        } else if (found != null && found.usable() && isSame(want, to, found, record)) {
            adopt(want, to, found, record);
        } else if (!changed.contains(want.name())) {
            differ(want, record, found, to);
        }
    }

    private void setAside(WantedObject want, @Nullable ObjectRecord record) {
        if (want.status() == WantedObject.Status.LEFT_OUT) {
            leftOut.add(want.name());
        } else {
            unknown.add(ObjectChange.subject(want.key()));
            if (record == null && want.initial() && observed(want.name()) == null) {
                own.expect(want);
            }
        }
        if (want.status() == WantedObject.Status.LEFT_OUT || observed(want.name()) == null) {
            report(want, want.reason(), want.status() == WantedObject.Status.LEFT_OUT);
        }
    }

    private boolean isSame(WantedObject want, SchemaObject to, SchemaObject found, @Nullable ObjectRecord record) {
        Definition has = found.definition().limitedTo(to.definition());
        boolean asRecorded = record != null
                && record.wanted().equals(want.digest())
                && ("".equals(record.observed()) || ObjectRecord.digest(has).equals(record.observed()));
        return asRecorded
                || has.equals(to.definition())
                || Optional.ofNullable(in.canonical().apply(want))
                        .map(this::comparable)
                        .filter(comparable(has)::equals)
                        .isPresent();
    }

    private Definition comparable(Definition definition) {
        return definition.rewritten(column -> column, in.dialect()::comparable);
    }

    private void adopt(WantedObject want, SchemaObject to, SchemaObject found, @Nullable ObjectRecord record) {
        boolean fresh = record == null || record.isPending() || "".equals(record.observed());
        if (fresh
                && (to.kind() == ObjectName.Kind.IDENTITY
                        || found.uses().stream().anyMatch(used -> used.kind() == ObjectName.Kind.SEQUENCE))
                && to.kind().isOfColumn()) {
            numbered.add(want.name().as(ObjectName.Kind.COLUMN));
        }
        Long position = to.position();
        if (position != null && !position.equals(found.position())) {
            positions.put(want.name(), position);
        }
        own.adopt(want, found.definition().limitedTo(to.definition()));
    }

    private void differ(
            WantedObject want, @Nullable ObjectRecord record, @Nullable SchemaObject found, @Nullable SchemaObject to) {
        ObjectName name = want.name();
        boolean carried = want.origin() == WantedObject.Origin.CARRIED;
        SchemaObject from = found == null || to == null
                ? found
                : found.with(found.definition().limitedTo(to.definition()));
        boolean present = from != null && from.usable();
        boolean drifted = record == null
                ? present
                : !record.isPending() && record.wanted().equals(want.digest());
        boolean approved = (record == null ? !present && (want.initial() || from != null) : record.isPending())
                || (name.kind() == ObjectName.Kind.KEY_NAME && (record == null || carried))
                || (carried && record != null && name.kind() == ObjectName.Kind.GENERATED)
                || (want.origin() == WantedObject.Origin.COLUMN_SETTING && !drifted);
        String held = approved ? null : heldBy(want.policy());
        if (carried && record == null && present && !approved) {
            held = "someone else made it";
        } else if (!approved && want.policy() == SchemaPolicy.IGNORE) {
            leftOut.add(name);
            return;
        } else if (!carried && record == null && from == null && name.kind() == ObjectName.Kind.GENERATED) {
            held = "the column has values of its own";
        }
        List<SchemaObject> users = steps.inTheWay(name, from, to).stream()
                .filter(user -> !(own.isSurplus(user.name()) && changed.contains(user.name())))
                .toList();
        Optional<String> obstacle = obstacle(to, users);
        if (obstacle.isPresent()) {
            leftOut.add(name);
            report(want, obstacle.get(), true);
            return;
        }
        if (held == null && to != null && record == null && !present) {
            own.expect(want);
        }
        // Only a server can tell whether a view keeps its columns.
        SchemaObject spelled = to != null && present && to.kind() == ObjectName.Kind.VIEW
                ? withResults(to, in.canonical().apply(want))
                : to;
        if (spelled != null && !spelled.equals(to)) {
            users = steps.inTheWay(name, from, spelled);
        }
        ObjectSteps.Steps planned =
                steps.of(from, spelled, record == null ? List.of() : record.grants(), users, this::remade);
        ObjectRecord.Displaced displaced = record == null ? null : record.displaced();
        if (displaced != null && !displaced.allows(planned.sql()) && !appliesChanges(want.policy())) {
            held = "the hold that dropped it did not show this SQL";
        }
        boolean again = displaced != null && !present;
        List<ObjectRecord> results = new ArrayList<>(results(planned.remade()));
        if (to != null) {
            results.add(ObjectRecord.of(want, ""));
        }
        boolean ready = want.status() == WantedObject.Status.READY
                && (to == null || to.uses().stream().allMatch(this::willBeThere));
        if (!ready) {
            report(want, want.reason(), false);
        }
        Change.Kind kind = drifted || again
                ? Change.Kind.OBJECT_DRIFTED
                : present ? Change.Kind.OBJECT_CHANGED : Change.Kind.OBJECT_ADDED;
        add(
                new ObjectChange(
                        want.key(),
                        want.stream(),
                        carried,
                        change(kind, name, present ? from : null, to),
                        signature(want.key(), want.digest(), from),
                        planned.own(),
                        planned.all(),
                        planned.sql(),
                        again ? planned.hazardsOfRemake() : planned.hazards(),
                        want.schema(),
                        results,
                        held,
                        ready,
                        to == null ? null : in.dialect().violations(to),
                        planned.objection()),
                name);
    }

    private static SchemaObject withResults(SchemaObject view, @Nullable Definition canonical) {
        return view.definition() instanceof Definition.View own && canonical instanceof Definition.View spelled
                ? view.with(new Definition.View(own.sql(), own.materialized(), own.options(), spelled.results()))
                : view;
    }

    private Optional<String> obstacle(@Nullable SchemaObject to, List<SchemaObject> users) {
        Optional<String> lacking = (to == null ? Set.<ObjectName>of() : to.uses())
                .stream()
                        .filter(used -> isObject(used)
                                && (leftOut.contains(used) || !wanted.containsKey(used))
                                && (observed(used) == null || own.isSurplus(used)))
                        .findFirst()
                        .map(used -> "it needs " + used + ", which is not carried");
        // A view's dependents are judged by the server, which may be able to replace it in place.
        return lacking.or(() -> users.stream()
                .filter(user -> !own.contains(user.name())
                        && !wanted.containsKey(user.name())
                        && !user.kind().isComment()
                        && (to == null || to.kind() != ObjectName.Kind.VIEW))
                .findFirst()
                .map(user -> "it cannot be changed while " + user.name() + " uses it, which is someone else's"));
    }

    private static boolean isObject(ObjectName name) {
        return name.kind().compareTo(ObjectName.Kind.SEQUENCE) >= 0;
    }

    private boolean willBeThere(ObjectName used) {
        SchemaObject found = observed(used);
        return !isObject(used) || changed.contains(used) || (found != null && found.usable());
    }

    /** An object that is in another's way comes back as it is wanted, or as it was where that is not known. */
    private @Nullable SchemaObject remade(SchemaObject user) {
        WantedObject want = wanted.get(user.name());
        return own.isSurplus(user.name()) ? null : want == null || want.object() == null ? user : want.object();
    }

    private List<ObjectRecord> results(List<ObjectName> remade) {
        return remade.stream()
                .map(wanted::get)
                .filter(want -> want != null && want.object() != null)
                .map(want -> ObjectRecord.of(want, ""))
                .toList();
    }

    /** Where generated columns are left to compute their values, one that is not the source's would replace them. */
    private void guardGenerated() {
        if (!in.settings().destination().carry().contains(Carry.DEFAULTS)) {
            return;
        }
        for (PlacedTable table : in.tables()) {
            for (ColumnMapping mapping : table.state().compareTo(PlacedTable.State.LOADING) < 0
                    ? List.<ColumnMapping>of()
                    : table.accepted().mappings()) {
                ObjectName name =
                        new ObjectName(ObjectName.Kind.GENERATED, table.table().name(), mapping.shownName());
                WantedObject want = wanted.get(name);
                SchemaObject found = observed(name);
                if (found != null
                        && mapping.status() == ColumnMapping.Status.LIVE
                        && !own.contains(name)
                        && (want == null || want.object() == null)) {
                    String key = table.id() + "/" + name.kind().noun() + "/" + mapping.id();
                    differ(
                            new WantedObject(
                                    key,
                                    table.id(),
                                    table.source().name().toString(),
                                    name,
                                    null,
                                    WantedObject.Origin.CARRIED,
                                    Carry.DEFAULTS,
                                    table.stream().schemaPolicy(),
                                    false,
                                    WantedObject.Status.READY,
                                    ""),
                            null,
                            found,
                            null);
                }
            }
        }
    }

    private void add(ObjectChange change, ObjectName name) {
        if (in.ledger().dismissed().contains(change.signature())) {
            dismissed.add(change.signature());
            leftOut.add(name);
            warnings.add(change.stream() + ": " + change.change().describe() + ", and that was discarded");
            return;
        }
        changes.add(change);
        if (change.held() == null
                && change.ready()
                && change.objection() == null
                && !in.failing().contains(change.subject())) {
            steps.suppose(change.steps());
            change.steps().forEach(step -> changed.add(step.name()));
        }
    }

    /** Lists an object that is not there. A declared one that never can be is a problem. */
    private void report(WantedObject want, String reason, boolean lasting) {
        if (reason.isEmpty() || (lasting && want.origin() == WantedObject.Origin.COLUMN_SETTING)) {
            return;
        }
        String message = want.stream() + ": the " + want.name().label()
                + (want.origin() == WantedObject.Origin.CARRIED ? " is not carried: " : " is not made: ") + reason;
        if (lasting
                && want.origin() == WantedObject.Origin.DECLARED
                && !in.dialect().name().isEmpty()
                && !reason.startsWith("it needs")) {
            problems.add(new Problem(Reason.INVALID_STREAM, message, "Change or remove its declaration"));
        } else {
            warnings.add(message);
        }
    }

    private @Nullable SchemaObject observed(ObjectName name) {
        return in.observed().objects().get(name);
    }

    private static boolean appliesChanges(SchemaPolicy policy) {
        return policy != SchemaPolicy.IGNORE && heldBy(policy) == null;
    }

    private static @Nullable String heldBy(SchemaPolicy policy) {
        return policy == SchemaPolicy.QUARANTINE || policy == SchemaPolicy.BLOCK
                ? "the schemaPolicy is " + Spelling.lowerCamel(policy)
                : null;
    }

    private static String signature(String key, String wanted, @Nullable SchemaObject found) {
        return Digests.of(16, List.of(key, wanted, found == null ? "" : ObjectRecord.digest(found.definition())));
    }

    private static Change change(
            Change.Kind kind, ObjectName name, @Nullable SchemaObject from, @Nullable SchemaObject to) {
        // What the destination has in a row is not for a cluster to show.
        String was = from != null && name.kind() == ObjectName.Kind.ROW
                ? "other values (" + ObjectRecord.digest(from.definition()) + ")"
                : shown(from);
        return new Change(kind, name.label(), was, shown(to));
    }

    /** A long definition ends in its digest, so that a hold differs when it does. */
    private static @Nullable String shown(@Nullable SchemaObject object) {
        if (object == null) {
            return null;
        }
        String text = object.definition().describe().replaceAll("\\s*\\n\\s*", " ");
        return text.codePointCount(0, text.length()) <= LONGEST_SHOWN
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_SHOWN)) + "... ("
                        + ObjectRecord.digest(object.definition()) + ")";
    }
}
