/** The messages of a Singer tap, as shapes and rows. */
@NullMarked
package dev.schemahold.connectors.singer;

import org.jspecify.annotations.NullMarked;
