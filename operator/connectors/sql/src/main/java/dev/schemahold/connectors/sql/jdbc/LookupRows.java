package dev.schemahold.connectors.sql.jdbc;

import dev.schemahold.core.schema.Definition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the rows of look-up tables. */
public final class LookupRows {

    private LookupRows() {}

    /** Takes a row whose first cells are the text of these columns. */
    public static Definition.Row read(ResultSet found, List<String> columns) throws SQLException {
        Map<String, Optional<String>> values = new LinkedHashMap<>();
        for (String column : columns) {
            values.put(column, Optional.ofNullable(found.getString(values.size() + 1)));
        }
        return new Definition.Row(values);
    }
}
