/** A DuckDB file as a staged sink. */
@NullMarked
package dev.schemahold.connectors.duckdb;

import org.jspecify.annotations.NullMarked;
