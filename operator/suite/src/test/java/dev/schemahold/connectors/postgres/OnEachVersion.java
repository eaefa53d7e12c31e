package dev.schemahold.connectors.postgres;

import dev.schemahold.testkit.sandbox.PostgresServer;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that run on the oldest and the newest server, each in a database of its own. */
@ParameterizedClass(name = "PostgreSQL {0}")
@ValueSource(ints = {PostgresServer.OLDEST, PostgresServer.NEWEST})
public abstract class OnEachVersion {
    @Parameter
    protected int version;

    protected Bench bench;

    @BeforeEach
    void createDatabase() {
        bench = new Bench(version);
    }

    @AfterEach
    void dropDatabase() throws SQLException {
        bench.close();
    }
}
