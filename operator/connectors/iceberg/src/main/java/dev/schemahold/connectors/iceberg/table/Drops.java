package dev.schemahold.connectors.iceberg.table;

import dev.schemahold.connectors.iceberg.catalog.Tables;
import dev.schemahold.connectors.iceberg.files.OwnFiles;
import dev.schemahold.core.Digests;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/**
 * Takes tables that count as missing out of the catalog. A catalog drops by name alone, and a writer that was frozen may find another
 * table under that name. So it first moves the table to a name of its own, which can be undone, and looks at it there.
 */
public final class Drops {

    private Drops() {}

    /** Does nothing to a table that is in use. The token is the same for every try at one drop. */
    static void drop(Tables tables, TableName name, String token) {
        finish(tables, name, token);
        if (!isGone(tables.load(name))) {
            return;
        }
        TableName aside = aside(name, token);
        if (tables.tryRename(name, aside)) {
            finish(tables, name, token);
        } else {
            remove(tables, name, tables.load(name));
        }
    }

    /** Goes on with a drop that has moved its table, and says whether it dropped one. */
    public static boolean finish(Tables tables, TableName name, String token) {
        TableName aside = aside(name, token);
        TableOperations moved = tables.load(aside);
        if (moved != null && !isGone(moved)) {
            tables.rename(aside, name);
        }
        return remove(tables, aside, moved);
    }

    private static boolean remove(Tables tables, TableName name, @Nullable TableOperations table) {
        if (table == null || !isGone(table)) {
            return false;
        }
        Runnable removal = OwnFiles.removal(table);
        tables.drop(name);
        removal.run();
        return true;
    }

    private static boolean isGone(@Nullable TableOperations table) {
        return table != null && !TableEdit.exists(table.current());
    }

    private static TableName aside(TableName name, String token) {
        return new TableName(name.schema(), "schemahold_dropped_" + Digests.of(16, List.of(name.name(), token)));
    }
}
