package dev.schemahold.core.object;

import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.settings.SchemaPolicy;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object that is declared or carried, in the destination's terms.
 *
 * @param key names it through renames of its table and column
 * @param owner the id of its table; empty for a view, a sequence and what belongs to those
 * @param stream its table, view or sequence as the source names it
 * @param object null where the destination must not have one of this name, and unless it is {@link Status#READY} or {@link Status#EARLY}
 * @param carry the entry of {@code carry} that brings it; null unless it is carried
 * @param initial whether it comes with a new table or a new entry of {@code carry}, and so needs no decision
 * @param reason for the status, why it is not there; empty where that passes by itself
 */
public record WantedObject(
        String key,
        String owner,
        String stream,
        ObjectName name,
        @Nullable SchemaObject object,
        Origin origin,
        @Nullable Carry carry,
        SchemaPolicy policy,
        boolean initial,
        Status status,
        String reason) {

    public enum Origin {
        CARRIED,
        DECLARED,
        /** A column's {@code default} or {@code nullable}, to which the policy applies only when it drifts. */
        COLUMN_SETTING
    }

    public enum Status {
        READY,
        /** It is known, but its rows are not all there. */
        EARLY,
        /** It cannot be put in the destination's terms now. What the destination has of it stays. */
        UNKNOWN,
        /** It may not be in the destination, or cannot be. */
        LEFT_OUT
    }

    /** Where to look for the names in its SQL; see {@code SinkObjects.run}. */
    public @Nullable String schema() {
        return origin == Origin.CARRIED ? null : name.table().schema();
    }

    /** In the order in which they are made. */
    static List<WantedObject> inOrder(Collection<WantedObject> all) {
        return Dependents.inOrder(
                all,
                WantedObject::name,
                want -> want.object() == null ? Set.of() : want.object().uses());
    }

    String digest() {
        return object == null ? "" : ObjectRecord.digest(object.definition());
    }
}
