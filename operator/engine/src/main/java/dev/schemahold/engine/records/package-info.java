/** What the engine keeps in a state store. */
@NullMarked
package dev.schemahold.engine.records;

import org.jspecify.annotations.NullMarked;
