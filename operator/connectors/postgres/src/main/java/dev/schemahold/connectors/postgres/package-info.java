/** PostgreSQL 14 to 18, as a source and as a destination. */
@NullMarked
package dev.schemahold.connectors.postgres;

import org.jspecify.annotations.NullMarked;
