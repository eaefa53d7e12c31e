/** Inspecting and writing PostgreSQL tables. */
@NullMarked
package dev.schemahold.connectors.postgres.destination;

import org.jspecify.annotations.NullMarked;
