/** DuckDB's types, what fits them, and their values in SQL. */
@NullMarked
package dev.schemahold.connectors.duckdb.type;

import org.jspecify.annotations.NullMarked;
