package dev.schemahold.core.schema;

import dev.schemahold.core.type.UserType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the destination has it.
 *
 * @param key the primary key's columns; empty when there is none
 * @param keyName the primary key constraint's name; empty when there is none
 * @param views every view that depends on the table, directly or not, each after those that it reads
 * @param columnSlots how many columns count against the destination's limit, dropped ones too where they do
 * @param rows an estimate, as is {@code bytes}
 * @param format null outside a lake
 * @param partitionNames the id of a column by the name of each partition field that is or was made of it
 * @param declaredKey the primary key's columns even where it takes different values for equal, and so does not count as {@code key}
 */
public record ObservedTable(
        TableName name,
        List<ObservedColumn> columns,
        List<String> key,
        String keyName,
        List<DependentView> views,
        int columnSlots,
        long rows,
        long bytes,
        @Nullable TableFormat format,
        Map<String, String> partitionNames,
        List<String> declaredKey) {

    /** A table of a lake. */
    public ObservedTable(
            TableName name,
            List<ObservedColumn> columns,
            List<String> key,
            String keyName,
            List<DependentView> views,
            int columnSlots,
            long rows,
            long bytes,
            @Nullable TableFormat format,
            Map<String, String> partitionNames) {
        this(name, columns, key, keyName, views, columnSlots, rows, bytes, format, partitionNames, key);
    }

    /** A table of a database. */
    public ObservedTable(
            TableName name,
            List<ObservedColumn> columns,
            List<String> key,
            String keyName,
            List<DependentView> views,
            int columnSlots,
            long rows,
            long bytes) {
        this(name, columns, key, keyName, views, columnSlots, rows, bytes, null, Map.of());
    }

    public ObservedTable withColumns(List<ObservedColumn> others) {
        return new ObservedTable(
                name, others, key, keyName, views, columnSlots, rows, bytes, format, partitionNames, declaredKey);
    }

    public ObservedTable withoutView(TableName dropped) {
        List<DependentView> others =
                views.stream().filter(view -> !view.name().equals(dropped)).toList();
        return new ObservedTable(
                name, columns, key, keyName, others, columnSlots, rows, bytes, format, partitionNames, declaredKey);
    }

    /** Those of all its columns. */
    public List<UserType> userTypes() {
        return columns.stream()
                .flatMap(column -> column.type().userTypes().stream())
                .distinct()
                .toList();
    }

    public Optional<ObservedColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }
}
