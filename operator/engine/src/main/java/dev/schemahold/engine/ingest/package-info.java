/** Takes changes from a log or a feed, and writes or spools them together with their offset. */
@NullMarked
package dev.schemahold.engine.ingest;

import org.jspecify.annotations.NullMarked;
