/** When to try again, and how often to look. */
@NullMarked
package dev.schemahold.engine.retry;

import org.jspecify.annotations.NullMarked;
