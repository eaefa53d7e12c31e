/** Indexes, constraints, defaults, comments, views and sequences: reading them, and the SQL that makes them. */
@NullMarked
package dev.schemahold.connectors.postgres.object;

import org.jspecify.annotations.NullMarked;
