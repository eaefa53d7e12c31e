/** Benchmarks of the built program. A workload runs once, checks its result and notes its figures. */
@NullMarked
package dev.schemahold.bench;

import org.jspecify.annotations.NullMarked;
