/** What a connector provides. Every method reports trouble by throwing a {@code Failure} that holds no password and no row value. */
@NullMarked
package dev.schemahold.spi;

import org.jspecify.annotations.NullMarked;
