/** One table's state, and the one function that changes it. Pure. */
@NullMarked
package dev.schemahold.engine.table;

import org.jspecify.annotations.NullMarked;
