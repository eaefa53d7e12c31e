package dev.schemahold.spi.sink;

import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.TableName;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Among the causes of a {@link Failure}, it says which schema objects stood in the way. */
public final class ConstraintConflict extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final transient TableName table;
    private final transient Predicate<ObjectName> names;

    /** Those of the objects that belong to this table, or use it, which pass the test. A server may not say exactly which it was. */
    public ConstraintConflict(TableName table, Predicate<ObjectName> names) {
        super("An object of " + table + " is in the way", null, false, false);
        this.table = table;
        this.names = names;
    }

    /** The index, constraint or foreign key of this name. */
    public static ConstraintConflict named(TableName table, String name) {
        return among(
                table, name, Set.of(ObjectName.Kind.INDEX, ObjectName.Kind.CONSTRAINT, ObjectName.Kind.FOREIGN_KEY));
    }

    /** What keeps NULL out of this column. */
    public static ConstraintConflict notNull(TableName table, String column) {
        return among(table, column, Set.of(ObjectName.Kind.NOT_NULL, ObjectName.Kind.IDENTITY));
    }

    private static ConstraintConflict among(TableName table, String name, Set<ObjectName.Kind> kinds) {
        return new ConstraintConflict(
                table,
                object -> kinds.contains(object.kind())
                        && object.table().equals(table)
                        && object.name().equals(name));
    }

    public static Optional<ConstraintConflict> behind(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConstraintConflict conflict) {
                return Optional.of(conflict);
            }
        }
        return Optional.empty();
    }

    public TableName table() {
        return table;
    }

    public boolean isWith(ObjectName object) {
        return names.test(object);
    }
}
