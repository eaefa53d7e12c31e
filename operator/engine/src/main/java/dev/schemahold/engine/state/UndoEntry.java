package dev.schemahold.engine.state;

import dev.schemahold.spi.state.HeldValue;
import java.util.List;

/**
 * Undoes one change to a table's held values.
 *
 * @param clear whether every value is removed first
 * @param added the rows to remove
 * @param removed the values to put back
 */
public record UndoEntry(boolean clear, List<String> added, List<HeldValue> removed) {}
