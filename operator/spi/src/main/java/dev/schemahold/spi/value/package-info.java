/** What connectors share about single values: whether one fits a type, and how bytes travel. */
@NullMarked
package dev.schemahold.spi.value;

import org.jspecify.annotations.NullMarked;
