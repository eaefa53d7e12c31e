package dev.schemahold.core.hold;

import dev.schemahold.core.Digests;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a plan cannot carry without a person. It becomes a hold.
 *
 * @param subject what it is about. A table has one finding on a subject, and a later one supersedes an earlier.
 * @param column the column mapping whose values it keeps back, or zero
 * @param onlyWhileParked whether it exists only while values are parked
 * @param actions the recommended one first
 * @param setting how the Pipeline could end it for good; empty when it cannot
 * @param stream the table, view or sequence of a finding about a schema object, which is stored with no table
 */
public record Finding(
        String subject,
        Scope scope,
        List<Change> changes,
        String message,
        int column,
        boolean onlyWhileParked,
        List<Action> actions,
        String setting,
        @Nullable String stream) {

    /** The subject of a finding that keeps back the whole table. */
    public static final String TABLE = "table";

    /** One that keeps back no column's values. */
    public static Finding of(String subject, Scope scope, List<Change> changes, String message, List<Action> actions) {
        return new Finding(subject, scope, changes, message, 0, false, actions, "", null);
    }

    public static Finding ofObject(
            String subject, String stream, Change change, String message, List<Action> actions, String setting) {
        return new Finding(subject, Scope.OBJECT, List.of(change), message, 0, false, actions, setting, stream);
    }

    /** The same for one change, whose description its message begins with. */
    public static Finding of(String subject, Scope scope, Change change, String more, List<Action> actions) {
        return of(subject, scope, List.of(change), change.describe() + more, actions);
    }

    public Finding of(List<Change> others) {
        return new Finding(subject, scope, others, message, column, onlyWhileParked, actions, setting, stream);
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
