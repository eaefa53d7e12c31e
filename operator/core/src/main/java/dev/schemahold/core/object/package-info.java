/** Plans a flow's schema objects: indexes, constraints, defaults, comments, views, sequences and look-up rows. */
@NullMarked
package dev.schemahold.core.object;

import org.jspecify.annotations.NullMarked;
