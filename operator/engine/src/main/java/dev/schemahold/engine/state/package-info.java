/** What a flow stores, as domain types. How each is spelled in the store is in {@code format}. */
@NullMarked
package dev.schemahold.engine.state;

import org.jspecify.annotations.NullMarked;
