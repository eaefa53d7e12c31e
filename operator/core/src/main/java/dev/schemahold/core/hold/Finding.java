package dev.schemahold.core.hold;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a plan cannot carry without a person. It becomes a hold.
 *
 * @param subject what it is about. A table has one finding on a subject, and a later one supersedes an earlier.
 * @param message no part of its identity, so it may be worded anew while its hold is open
 * @param column the column mapping whose values it keeps back, or zero
 * @param onlyWhileParked whether it exists only while values are parked
 * @param actions the recommended one first
 * @param setting what to set in the Pipeline to end it for good, and what that does; empty when nothing would
 * @param stream the table, view or sequence of a finding about a schema object, which is stored with no table
 */
public record Finding(
        String subject,
        Scope scope,
        List<Change> changes,
        Message message,
        int column,
        boolean onlyWhileParked,
        List<Action> actions,
        String setting,
        @Nullable String stream) {

    /** The subject of a finding that keeps back the whole table. */
    public static final String TABLE = "table";

    /** The next step where a hold has no advice of its own. It names no tool, as holds are shown by several. */
    public static final String REVIEW = "Review the hold's actions, and release it with one of them";

    /** One that keeps back no column's values. */
    public static Finding of(String subject, Scope scope, List<Change> changes, String happened, List<Action> actions) {
        return new Finding(subject, scope, changes, message(scope, changes, happened), 0, false, actions, "", null);
    }

    public static Finding ofObject(
            String subject, String stream, Change change, String happened, List<Action> actions, String setting) {
        List<Change> changes = List.of(change);
        return new Finding(
                subject,
                Scope.OBJECT,
                changes,
                message(Scope.OBJECT, changes, happened),
                0,
                false,
                actions,
                setting,
                stream);
    }

    private static Message message(Scope scope, List<Change> changes, String happened) {
        return new Message(happened, HoldRisk.of(scope, changes).text(), REVIEW);
    }

    /** The same for one change, whose description its message begins with. */
    public static Finding of(String subject, Scope scope, Change change, String more, List<Action> actions) {
        return of(subject, scope, List.of(change), change.describe() + more, actions);
    }

    public Finding of(List<Change> others) {
        return new Finding(subject, scope, others, message, column, onlyWhileParked, actions, setting, stream);
    }

    /** The same, where its scope and its changes do not tell what is at risk. */
    public Finding risking(HoldRisk risk) {
        return saying(message.risking(risk.text()));
    }

    /** Whether that is the risk which it states. */
    public boolean risks(HoldRisk risk) {
        return message.risk().equals(risk.text());
    }

    /** Its message for someone who has yet to decide it, with the setting that would do in place of a release. */
    public Message advice() {
        return setting.isEmpty() || message.next().isEmpty()
                ? message
                : message.advising(message.next() + ". Or set " + setting);
    }

    public Finding advising(String next) {
        return saying(message.advising(next));
    }

    private Finding saying(Message other) {
        return new Finding(subject, scope, changes, other, column, onlyWhileParked, actions, setting, stream);
    }

    public Finding holding(int valuesOf, boolean whileParked) {
        return new Finding(subject, scope, changes, message, valuesOf, whileParked, actions, setting, stream);
    }

    public Finding endedBy(String field) {
        return new Finding(subject, scope, changes, message, column, onlyWhileParked, actions, field, stream);
    }

    /** Equal for two findings when they are the same hold. */
    public String signature() {
        return signature(subject, changes);
    }

    /** Values that do not fit are one hold whatever the types, so that it outlasts a repair by hand. */
    public static String signature(String subject, List<Change> changes) {
        List<String> parts = new ArrayList<>();
        for (Change change : changes) {
            parts.add(change.kind().storedName());
            if (change.kind() != Change.Kind.VALUE_DOES_NOT_FIT) {
                parts.add(String.valueOf(change.from()));
                parts.add(String.valueOf(change.to()));
            }
        }
        return subject + "/" + Digests.of(12, parts);
    }

    /** Whether it is about values alone, with no change of schema behind it. */
    public boolean aboutValues() {
        return changes.get(0).kind() == Change.Kind.VALUE_DOES_NOT_FIT;
    }
}
