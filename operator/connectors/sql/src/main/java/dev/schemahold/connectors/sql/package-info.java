/** The state store that lives in a SQL sink's own database, and commits with its rows. */
@NullMarked
package dev.schemahold.connectors.sql;

import org.jspecify.annotations.NullMarked;
