/** Where a flow keeps what it must remember. */
@NullMarked
package dev.schemahold.spi.state;

import org.jspecify.annotations.NullMarked;
