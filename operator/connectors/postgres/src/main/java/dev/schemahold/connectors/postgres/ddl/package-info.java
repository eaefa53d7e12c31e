/** The statements and hazards of changes to a PostgreSQL table. Pure. */
@NullMarked
package dev.schemahold.connectors.postgres.ddl;

import org.jspecify.annotations.NullMarked;
