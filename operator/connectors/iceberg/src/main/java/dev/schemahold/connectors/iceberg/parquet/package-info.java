/** Reads and writes Parquet files within a small heap. */
@NullMarked
package dev.schemahold.connectors.iceberg.parquet;

import org.jspecify.annotations.NullMarked;
