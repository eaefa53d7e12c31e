package dev.schemahold.core.desired;

import dev.schemahold.core.Digests;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.TableName;
import java.util.List;

/** Makes names short enough for a destination, keeping different names different. */
public final class Identifiers {
    private Identifiers() {}

    public static TableName fit(TableName table, Dialect dialect) {
        return new TableName(fit(table.schema(), "", dialect), fit(table.name(), "", dialect));
    }

    /** The name and the suffix. Where the destination cannot take that, the name's end gives way to a digest of all of it. */
    public static String fit(String name, String suffix, Dialect dialect) {

        if (!name.isEmpty() && dialect.takesName(name + suffix)) {
            return name + suffix;
        }
        String ending = "_" + Digests.of(6, List.of(name)) + suffix;
        String fitted = name + ending;
        int end = name.length();
        while (!dialect.takesName(fitted) && end > 0) {
            end = name.offsetByCodePoints(end, -1);
            fitted = name.substring(0, end) + ending;
        }
        return fitted;
    }
}
