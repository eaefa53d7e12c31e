package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.engine.state.format.TableForms;
import dev.schemahold.spi.sink.Stage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The cell that has a withdrawn row's {@link Extras}, which is stored as JSON.
 *
 * @param mark null unless the row was deleted softly since it left the table
 */
public record Packed(List<Value> values, @Nullable Mark mark) {

    /**
     * What the row had in one column.
     *
     * @param id the column's {@link ObservedColumn#id}
     * @param type the parked values's name for it
     */
    public record Value(
            String id, String name, String type, @Nullable String text) {
        boolean isOf(SinkColumn column) {
            return (id.isEmpty() || column.id().isEmpty()) ? name.equals(column.name()) : id.equals(column.id());
        }
    }

    /** What a soft delete would have written. */
    public record Mark(String column, String time) {}

    static Packed read(String json) {
        return TableForms.PACKED.read(json);
    }

    String json() {
        return TableForms.PACKED.write(this);
    }

    /** The row as a soft delete leaves it. The first mark stays. */
    static ParkedRow marked(ParkedRow row, Stage.Tombstone tombstone) {
        Mark mark = new Mark(tombstone.column().name(), tombstone.value());
        return edit(row, packed -> packed.mark == null ? new Packed(packed.values, mark) : packed);
    }

    /** The row once the source is known to have it. */
    static ParkedRow unmarked(ParkedRow row) {
        return edit(row, packed -> new Packed(packed.values, null));
    }

    /** The row without what it had in these columns. */
    static ParkedRow without(ParkedRow row, List<SinkColumn> columns) {
        return edit(
                row,
                packed -> new Packed(
                        packed.values.stream()
                                .filter(value -> columns.stream().noneMatch(value::isOf))
                                .toList(),
                        packed.mark));
    }

    private static ParkedRow edit(ParkedRow row, UnaryOperator<Packed> change) {
        ParkedCell cell = row.cells().get(Extras.ID);
        if (cell == null) {
            return row;
        }
        String json = change.apply(read(requireNonNull(cell.value()))).json();
        Map<Integer, ParkedCell> cells = new TreeMap<>(row.cells());
        cells.put(Extras.ID, new ParkedCell(cell.role(), cell.type(), json, cell.digest()));
        return row.with(cells);
    }
}
