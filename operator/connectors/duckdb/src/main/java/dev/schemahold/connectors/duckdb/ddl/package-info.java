/** DuckDB's dialect: how a table is altered, in place or by copy. */
@NullMarked
package dev.schemahold.connectors.duckdb.ddl;

import org.jspecify.annotations.NullMarked;
