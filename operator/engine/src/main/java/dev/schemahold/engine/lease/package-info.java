/** What a flow's writer has while it holds the lease: its transactions, and the stored state in memory. */
@NullMarked
package dev.schemahold.engine.lease;

import org.jspecify.annotations.NullMarked;
