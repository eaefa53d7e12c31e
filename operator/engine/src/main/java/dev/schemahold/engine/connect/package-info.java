/** Loads connectors, and shares each database's connections and threads among flows. */
@NullMarked
package dev.schemahold.engine.connect;

import org.jspecify.annotations.NullMarked;
