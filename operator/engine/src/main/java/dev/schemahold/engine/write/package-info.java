/** Writes rows to one table, and parks the values that do not fit. */
@NullMarked
package dev.schemahold.engine.write;

import org.jspecify.annotations.NullMarked;
