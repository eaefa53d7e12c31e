/**
 * The smallest complete connector: a source, a sink and a state store for a database in memory.
 *
 * <p>The classes named {@code Memory...} implement the SPI, and are what a connector for a real database has too. Begin at
 * {@link dev.schemahold.simulation.memory.MemoryConnector}. The others play the server. Only one thread may use them, so a lock that
 * is taken times out at once.
 */
@NullMarked
package dev.schemahold.simulation.memory;

import org.jspecify.annotations.NullMarked;
