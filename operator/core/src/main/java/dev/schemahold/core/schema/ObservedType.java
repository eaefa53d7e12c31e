package dev.schemahold.core.schema;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.type.UserType;
import java.util.HashMap;
import java.util.Map;

/**
 * A user's type as the destination has it. Where one of its expressions means what the wanted type's does, it is spelled like that.
 *
 * @param used whether a column, or any other object, depends on it
 * @param obstacles why stored values keep a domain from getting a rule that is wanted, as a clause, by the check's name or {@link #NOT_NULL}
 */
public record ObservedType(UserType type, Access access, boolean used, Map<String, String> obstacles) {
    public static final String NOT_NULL = "";

    /** Whether it may be altered. */
    public enum Access {
        OWNED,
        /** Another role owns it. */
        FOREIGN,
        /** It is the source's very type, as both ends are one database. */
        SOURCE
    }

    /** One that is there, and may be altered. */
    public static ObservedType owned(UserType type) {
        return new ObservedType(type, Access.OWNED, true, Map.of());
    }

    /** Types by name, as a step leaves them. */
    public static Map<TableName, ObservedType> after(Map<TableName, ObservedType> types, Step step) {
        Map<TableName, ObservedType> next = new HashMap<>(types);
        if (step instanceof Step.CreateType create) {
            next.put(create.type().name(), owned(create.type()));
        } else if (step instanceof Step.RedefineType redefine) {
            ObservedType was = next.remove(redefine.from().name());
            next.replaceAll((name, other) -> new ObservedType(
                    other.type.defined(other.type.definition().withParts(redefine::in)),
                    other.access,
                    other.used,
                    other.obstacles));
            next.put(
                    redefine.to().name(),
                    was == null
                            ? owned(redefine.to())
                            : new ObservedType(redefine.to(), was.access, was.used, was.obstacles));
        }
        return next;
    }
}
