package dev.schemahold.spi.sink;

import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A sink's schema objects. Each call stands by itself, outside any transaction that writes rows. */
public interface SinkObjects {

    /** That of a sink which has none. */
    SinkObjects NONE = new SinkObjects() {
        @Override
        public ObjectListing inspect(Set<TableName> tables, Set<String> schemas) {
            return ObjectListing.NONE;
        }

        @Override
        public void run(List<ObjectStep> steps, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
            throw new UnsupportedOperationException("It takes no object");
        }
    };

    /**
     * The objects of these tables, the foreign keys and views that use them, and the views and sequences in these schemas, in a fixed number of queries.
     * Look-up rows are left out, as is the NOT NULL of a key's column.
     */
    ObjectListing inspect(Set<TableName> tables, Set<String> schemas);

    /** Those of these functions that it has. */
    default Set<ObjectName> functions(Set<ObjectName> names) {
        return Set.of();
    }

    /** Those of these look-up rows that the table has, with every column. */
    default List<SchemaObject> rows(ObservedTable table, List<ObjectName> rows) {
        return List.of();
    }

    /**
     * The definition that {@link #inspect} would give if the object were made. Nothing is changed. It fails as making it would, apart from for rows.
     *
     * @param table the columns to suppose; null for a view or a sequence
     * @param schema see {@link #run}
     */
    default Definition canonical(SchemaObject object, @Nullable ObservedTable table, @Nullable String schema) {
        return object.definition();
    }

    /** The problem that making this object would meet, if it calls a function that the server lacks. It takes what {@link #canonical} does. */
    default Optional<Problem> missingFunction(
            SchemaObject object, @Nullable ObservedTable table, @Nullable String schema) {
        return Optional.empty();
    }

    /** How many rows a query of {@link ObjectDialect#violations} gives. */
    default long count(String query, @Nullable String schema) {
        throw new UnsupportedOperationException("No row can violate its objects");
    }

    /**
     * Runs just what {@link ObjectDialect#statements} gives for the steps, and commits as much of it together as it can. A violation has a {@link ConstraintConflict} among its causes.
     *
     * @param schema where to look for a name that a Pipeline's SQL does not qualify; null for SQL that a server wrote
     * @param lease as for {@link Sink#begin}: nothing runs on a server that has lost it
     */
    void run(List<ObjectStep> steps, @Nullable String schema, @Nullable String lease, Duration lockTimeout);

    /** Moves these sequences and identities to these positions, unless they are past them. */
    default void advance(Map<ObjectName, Long> positions, String lease) {}

    /** Moves the sequences that fill these columns past the values that the columns have. */
    default void advancePastRows(Set<ObjectName> columns, String lease) {}

    /** Whether, as far as the last inspection showed, it can keep foreign keys from acting on the engine's writes. */
    default boolean switchesOffForeignKeys() {
        return true;
    }
}
