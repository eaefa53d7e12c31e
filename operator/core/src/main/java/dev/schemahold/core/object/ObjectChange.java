package dev.schemahold.core.object;

import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.schema.ObjectName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What makes one object as it should be.
 *
 * @param signature differs when either end does
 * @param steps its own step, between those that drop and make again the objects that use it
 * @param schema see {@link WantedObject#schema}
 * @param results the records of what it makes
 * @param held why it takes a decision, as a clause; null when it takes none
 * @param ready false while its rows or another object are not there
 * @param violations a query for the rows that would make it fail; null when there is none
 * @param objection why none of its steps may run now
 */
public record ObjectChange(
        String key,
        String stream,
        boolean carried,
        Change change,
        String signature,
        ObjectStep step,
        List<ObjectStep> steps,
        List<String> sql,
        List<Hazard> hazards,
        @Nullable String schema,
        List<ObjectRecord> results,
        @Nullable String held,
        boolean ready,
        @Nullable String violations,
        @Nullable Problem objection) {

    private static final List<Action> ACTIONS = List.of(Action.APPLY, Action.DISCARD);

    /** The subject of its holds. */
    public String subject() {
        return subject(key);
    }

    public static String subject(String key) {
        return "object:" + key;
    }

    /** Whether it only brings back an object that was dropped for a while. */
    public boolean remakes(ObjectLedger ledger) {
        return step.from() == null && ledger.displaced(key) != null;
    }

    /** The statements by which it gives one of the objects that it makes its owner and grants. */
    public List<String> grants(ObjectName name) {
        return steps.stream()
                .flatMap(each -> Stream.ofNullable(each.to()))
                .filter(made -> made.name().equals(name))
                .flatMap(made -> made.grants().sql().stream())
                .toList();
    }

    /** Only for one that is {@link #held}. */
    public Finding finding() {
        boolean byPolicy = String.valueOf(held).contains("schemaPolicy");
        return Finding.ofObject(
                subject(),
                stream,
                change,
                change.describe() + ", and " + held,
                ACTIONS,
                byPolicy ? "schemaPolicy: accept, which applies such changes with no hold" : "");
    }

    /**
     * The finding for rows that violate it.
     *
     * @param count zero when they cannot be counted
     */
    public Finding violatedBy(long count) {
        Change violated = new Change(Change.Kind.CONSTRAINT_VIOLATED, change.column(), null, change.to());
        String message = (count == 0 ? "" : count + " ")
                + (count == 1 ? violated.describe().replaceFirst("rows violate", "row violates") : violated.describe());
        String next = (carried
                        ? "Wait, as it is made once the rows agree with the source's"
                        : "Correct the rows, and it is made")
                + (violations == null ? "" : ". To find them: " + violations);
        return Finding.ofObject(subject(), stream, violated, message, ACTIONS, "")
                .advising(next);
    }

    public List<Option> options() {
        return List.of(
                new Option(Action.APPLY, "Runs the SQL.", sql, hazards),
                new Option(
                        Action.DISCARD,
                        "Leaves the destination as it is, until either end changes again.",
                        List.of(),
                        List.of()));
    }

    /** For the status, where this problem keeps the object from being made. */
    public String unmade(Problem problem) {
        return stream + ": the " + change.column() + (carried ? " is not carried: " : " is not made: ")
                + problem.risking("Rows are not affected").message();
    }
}
