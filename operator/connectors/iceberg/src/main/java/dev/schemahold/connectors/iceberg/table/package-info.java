/** What a transaction does to one table's schema and rows. */
@NullMarked
package dev.schemahold.connectors.iceberg.table;

import org.jspecify.annotations.NullMarked;
