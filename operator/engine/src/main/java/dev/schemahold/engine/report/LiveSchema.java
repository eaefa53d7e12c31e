package dev.schemahold.engine.report;

import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Map;

/**
 * Tables of one database with their schema objects.
 *
 * @param observed the same tables as a plan would find them there
 */
public record LiveSchema(List<SourceTable> tables, Map<TableName, ObservedTable> observed, ObjectListing objects) {}
