package dev.schemahold.engine.table;

import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** What the sink had under a name; no table when there was none. */
public record Observation(TableName name, @Nullable ObservedTable table) {}
