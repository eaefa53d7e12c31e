/** The stored form of each of the engine's records. Every string here is part of the stored format, and no Java name is. */
@NullMarked
package dev.schemahold.engine.state.format;

import org.jspecify.annotations.NullMarked;
