/** Tests that every implementation of a part of the SPI inherits. */
@NullMarked
package dev.schemahold.testkit.contract;

import org.jspecify.annotations.NullMarked;
