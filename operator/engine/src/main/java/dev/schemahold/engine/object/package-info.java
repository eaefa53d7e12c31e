/** Keeps a flow's schema objects in step: indexes, constraints, defaults, comments, views, sequences and look-up rows. */
@NullMarked
package dev.schemahold.engine.object;

import org.jspecify.annotations.NullMarked;
