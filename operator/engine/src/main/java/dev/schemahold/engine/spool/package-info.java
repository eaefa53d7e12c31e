/** What waits in the state store for a table that cannot take it yet. */
@NullMarked
package dev.schemahold.engine.spool;

import org.jspecify.annotations.NullMarked;
