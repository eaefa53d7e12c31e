/** A state store in a SQLite file, or in memory. */
@NullMarked
package dev.schemahold.connectors.sqlite;

import org.jspecify.annotations.NullMarked;
