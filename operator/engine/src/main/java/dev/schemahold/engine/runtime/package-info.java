/** Runs flows: takes the lease, decides which job is next, and publishes the status. */
@NullMarked
package dev.schemahold.engine.runtime;

import org.jspecify.annotations.NullMarked;
