/** When a table is read from its source again, and what such a read would lose. */
@NullMarked
package dev.schemahold.core.backfill;

import org.jspecify.annotations.NullMarked;
