package dev.schemahold.connectors.sqlite;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.testkit.contract.StateStoreContract;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

abstract class SqliteContract extends StateStoreContract {
    private Location location;

    @AutoClose
    DatabaseClient client;

    @AutoClose
    DatabaseClient other;

    abstract Location location();

    static Endpoint endpoint(String url) {
        return new Endpoint("sqlite", url, null, null);
    }

    @BeforeEach
    void open() {
        location = location();
        client = new SqliteClient(location);
        other = new SqliteClient(location);
    }

    @Override
    protected StateStore store() {
        return client.stateStore();
    }

    @Override
    protected StateStore rival() {
        return other.stateStore();
    }

    @Override
    protected void raiseFormat() {
        sql("PRAGMA user_version = " + (StateStore.FORMAT + 1));
    }

    @Override
    protected List<String> columnNames() {
        return sql(
                "SELECT concat_ws(' ', column_id, column_name, coalesce(hold, '-')) FROM columns ORDER BY column_id");
    }

    List<String> sql(String sql) {
        List<String> cells = new ArrayList<>();
        try (Connection connection = location.connect(1000);
                Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    cells.add(rows.getString(1));
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return cells;
    }
}
