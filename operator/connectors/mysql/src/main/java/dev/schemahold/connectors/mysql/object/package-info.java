/** Indexes, constraints, defaults, comments and views: reading them, and the SQL that makes them. */
@NullMarked
package dev.schemahold.connectors.mysql.object;

import org.jspecify.annotations.NullMarked;
