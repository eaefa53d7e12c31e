package dev.schemahold.core.desired;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.StreamSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that has no source: its stream's columns and key are its shape. */
public final class Declared {
    private Declared() {}

    /**
     * The shape that a stream declares. A column keeps the id that it had under its name or its previous name.
     *
     * @param before what was declared until now, or null
     */
    public static SourceTable shape(StreamSettings stream, @Nullable SourceTable before, Dialect dialect) {
        TableName name = stream.name().exact();
        if (name == null || stream.columns().isEmpty()) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "a stream with no source needs an exact name and columns",
                    "Add them, or a connectionRef");
        }
        Map<String, Integer> earlier = new HashMap<>();
        // The storage token carries the highest id ever given, so that none is given twice.
        int last = before == null ? 0 : Integer.parseInt(before.storage());
        if (before != null) {
            before.columns().forEach(column -> earlier.put(column.name(), column.id()));
        }
        Map<String, Integer> ids = new HashMap<>();
        for (ColumnSettings column : stream.columns()) {
            Integer id = earlier.containsKey(column.name()) ? null : earlier.remove(column.previousName());
            if (id != null) {
                ids.put(column.name(), id);
            }
        }
        ids.putAll(earlier);
        List<SourceColumn> columns = new ArrayList<>();
        for (ColumnSettings column : stream.columns()) {
            if (column.type() == null) {
                throw new Failure(
                        Reason.INVALID_STREAM, column.name() + " has no source to take a type from", "Give it a type");
            }
            Integer id = ids.get(column.name());
            columns.add(new SourceColumn(
                    id == null ? ++last : id,
                    column.name(),
                    new DeclaredType(stream, dialect, name.schema()).read(column.type()),
                    true));
        }
        return new SourceTable(name.toString(), name, columns, List.of(), Integer.toString(last));
    }
}
