package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.state.StoredFlow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes the queries by which a person finds the rows that a destination's constraint rejects, in the source's own names and SQL.
 *
 * @param tables gives the flow's table that has a name in the destination
 */
record RejectedRows(
        ObjectDialect source, ObjectDialect destination, Function<TableName, Optional<StoredFlow.Table>> tables) {
    /** A query cannot be cut short, and a status has only so much room. */
    private static final int LONGEST = 1000;

    /** Some columns of a table at the source, which are delivered as they are. */
    private record Origin(TableName table, Map<String, SourceColumn> byDestinationName) {
        String name(String inDestination) {
            return requireNonNull(byDestinationName.get(inDestination)).name();
        }

        List<String> names(List<String> inDestination) {
            return inDestination.stream().map(this::name).toList();
        }
    }

    /** A sentence that ends in the query. Empty where none is sure to mean at the source what the constraint does. */
    Optional<String> advice(SchemaObject constraint) {
        return (constraint.definition() instanceof Definition.ForeignKey key
                        ? orphans(constraint, key)
                        : atSource(constraint).flatMap(this::violations))
                .filter(advice -> advice.length() <= LONGEST);
    }

    private Optional<String> violations(SchemaObject atSource) {
        return Optional.ofNullable(source.violations(atSource))
                .map(query -> "To find the rows, run this at the source: " + query.replaceAll("\\s*\\n\\s*", " "));
    }

    private Optional<SchemaObject> atSource(SchemaObject constraint) {
        ObjectName name = constraint.name();
        // One that is not validated still rejects new rows.
        Definition definition = constraint.definition() instanceof Definition.Check check
                ? new Definition.Check(check.sql(), true)
                : constraint.definition();
        List<String> columns = Stream.concat(
                        definition.columns().stream(),
                        constraint.uses().stream()
                                .filter(used -> used.kind() == ObjectName.Kind.COLUMN)
                                .map(ObjectName::name))
                .toList();
        boolean hasSql = definition.isNative();
        if (name.kind().isOfColumn() || (hasSql && !suitsSource(constraint))) {
            return Optional.empty();
        }
        return origin(name.table(), columns, hasSql)
                .map(origin -> new SchemaObject(
                        new ObjectName(name.kind(), origin.table(), name.name()),
                        definition.rewritten(origin::name, sql -> sql),
                        Set.of()));
    }

    /** A function or a type that its SQL names may be the destination's alone. */
    private boolean suitsSource(SchemaObject constraint) {
        return source.name().equals(destination.name())
                && constraint.uses().stream().allMatch(used -> used.table().equals(constraint.table()));
    }

    /** Either of the two tables may be only in the destination, and then no one query can read both. */
    private Optional<String> orphans(SchemaObject constraint, Definition.ForeignKey key) {
        Optional<Origin> child = origin(constraint.table(), key.columns(), false);
        Optional<Origin> parent = origin(key.parent(), key.parentColumns(), false);
        if (child.isPresent() && parent.isPresent()) {
            Definition there = key.validated(true)
                    .referencing(parent.get().table(), parent.get().names(key.parentColumns()))
                    .rewritten(child.get()::name, sql -> sql);
            return violations(new SchemaObject(
                    new ObjectName(
                            constraint.kind(),
                            child.get().table(),
                            constraint.name().name()),
                    there,
                    Set.of()));
        }
        if (child.isPresent() && tables.apply(key.parent()).isEmpty()) {
            return values(source, child.get().table(), child.get().names(key.columns()))
                    .flatMap(has -> values(destination, key.parent(), key.parentColumns())
                            .map(lacks -> "To find the rows, look for the values that " + has
                                    + " gives at the source and " + lacks + " does not give in the destination"));
        }
        return parent.filter(origin -> tables.apply(constraint.table()).isEmpty())
                .flatMap(origin -> values(source, origin.table(), origin.names(key.parentColumns())))
                .flatMap(lacks -> values(destination, constraint.table(), key.columns())
                        .map(has -> "To find the rows, look for the values that " + has
                                + " gives in the destination and " + lacks + " does not give at the source"));
    }

    private static Optional<String> values(ObjectDialect dialect, TableName table, List<String> columns) {
        return Optional.ofNullable(dialect.distinctValues(table, columns));
    }

    /**
     * Empty unless the source has the values of all these columns.
     *
     * @param alike whether each must also have the same name and type there
     */
    private Optional<Origin> origin(TableName name, List<String> columns, boolean alike) {
        StoredFlow.Table table = tables.apply(name).orElse(null);
        if (table == null || table.tracked().gone()) {
            return Optional.empty();
        }
        SourceTable shape = table.tracked().shape();
        Map<String, SourceColumn> found = new HashMap<>();
        for (ColumnMapping mapping : table.state().accepted().mappings()) {
            SinkColumn place = mapping.place();
            if (place != null
                    && mapping.status() == ColumnMapping.Status.LIVE
                    && !mapping.seen().masked()) {
                shape.columns().stream()
                        .filter(column -> column.id() == mapping.sourceId())
                        .filter(column -> !alike
                                || (column.name().equals(place.name())
                                        && column.type().equals(place.type())))
                        .forEach(column -> found.put(place.name(), column));
            }
        }
        return found.keySet().containsAll(columns) ? Optional.of(new Origin(shape.name(), found)) : Optional.empty();
    }
}
