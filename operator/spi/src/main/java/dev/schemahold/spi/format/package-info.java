/** Writes and reads what is stored as JSON, by names that are spelled out. */
@NullMarked
package dev.schemahold.spi.format;

import org.jspecify.annotations.NullMarked;
