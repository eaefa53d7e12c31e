/** A PostgreSQL database as a source: its tables at one moment, and cursors over them. */
@NullMarked
package dev.schemahold.connectors.postgres.source;

import org.jspecify.annotations.NullMarked;
