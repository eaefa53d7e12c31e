package dev.schemahold.core.plan;

import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that has been accepted about one table.
 *
 * @param table its name in the destination; null until it is created or adopted
 * @param source the id of the source table, and {@code sourceName} its accepted name
 * @param key binding ids
 * @param lastId the highest binding id ever given
 * @param dismissed the signatures of findings that someone discarded
 * @param deletedAt the column that marks soft deletes, if the table has one
 * @param safeguards null until it is first planned in format 2
 */
public record Contract(
        @Nullable TableName table,
        String source,
        String sourceName,
        List<Binding> bindings,
        List<Integer> key,
        int lastId,
        Set<String> dismissed,
        @Nullable String deletedAt,
        @Nullable Safeguards safeguards) {

    public static final Contract NONE =
            new Contract(null, "", "", List.of(), List.of(), 0, Set.of(), null, Safeguards.NONE);

    public boolean established() {
        return table != null;
    }
}
