package dev.schemahold.core.desired;

import dev.schemahold.core.Digests;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.function.Predicate;

/** Makes names short enough for a destination, keeping different names different. */
public final class Identifiers {
    private Identifiers() {}

    public static TableName fit(TableName table, Dialect dialect) {
        return new TableName(fitTable(table.schema(), "", dialect), fitTable(table.name(), "", dialect));
    }

    /** The name and the suffix. Where the destination cannot take that, the name's end gives way to a digest of all of it. */
    public static String fit(String name, String suffix, Dialect dialect) {

        return fit(name, suffix, dialect::takesName);
    }

    /** The same for a table or a schema. */
    public static String fitTable(String name, String suffix, Dialect dialect) {
        return fit(name, suffix, dialect::takesTableName);
    }

    private static String fit(String name, String suffix, Predicate<String> takes) {
        if (!name.isEmpty() && takes.test(name + suffix)) {
            return name + suffix;
        }
        String ending = "_" + Digests.of(6, List.of(name)) + suffix;
        String fitted = name + ending;
        int end = name.length();
        while (!takes.test(fitted) && end > 0) {
            end = name.offsetByCodePoints(end, -1);
            fitted = name.substring(0, end) + ending;
        }
        return fitted;
    }
}
