/** Where users' tables are written. */
@NullMarked
package dev.schemahold.spi.sink;

import org.jspecify.annotations.NullMarked;
