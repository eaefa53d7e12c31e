/** Delivery to a sink that cannot share a transaction with the state store. */
@NullMarked
package dev.schemahold.engine.staged;

import org.jspecify.annotations.NullMarked;
