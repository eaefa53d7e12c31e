package dev.schemahold.core.schema;

import java.util.List;
import java.util.Set;

/**
 * A view that stands on a destination table.
 *
 * @param columns the table's columns that it reads directly
 * @param views the other dependent views that it reads
 * @param drop the statement that drops it, and nothing else; empty, as is the next, where views are never made again
 * @param create the statements that make it again as it was: definition, options, owner, grants and comments
 */
public record DependentView(
        TableName name, Set<String> columns, Set<TableName> views, String drop, List<String> create) {}
