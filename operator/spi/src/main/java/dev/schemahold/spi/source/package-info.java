/** Where rows and their schemas come from. */
@NullMarked
package dev.schemahold.spi.source;

import org.jspecify.annotations.NullMarked;
