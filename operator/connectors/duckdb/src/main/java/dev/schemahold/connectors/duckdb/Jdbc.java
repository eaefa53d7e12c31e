package dev.schemahold.connectors.duckdb;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs statements on a connection. */
final class Jdbc {
    private Jdbc() {}

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static long update(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    static List<Row> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            List<Row> rows = new ArrayList<>();
            while (result.next()) {
                RowBuilder row = new RowBuilder(width);
                for (int cell = 1; cell <= width; cell++) {
                    row.add(result.getString(cell));
                }
                rows.add(row.build());
            }
            return rows;
        }
    }
}
