package dev.schemahold.connectors.mysql;

import dev.schemahold.testkit.sandbox.MySqlServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that run on MySQL and on MariaDB, each in a database of its own. */
@ParameterizedClass(name = "{0}")
@EnumSource(MySqlServer.Flavour.class)
public abstract class OnEachFlavour {
    @Parameter
    protected MySqlServer.Flavour flavour;

    protected Tail tail;

    @BeforeEach
    void createDatabase() {
        tail = new Tail(Flavours.server(flavour));
    }

    @AfterEach
    void dropDatabase() {
        if (tail != null) {
            tail.close();
        }
    }

    protected boolean mariaDb() {
        return flavour == MySqlServer.Flavour.MARIADB;
    }

    protected void run(String... statements) {
        tail.end.execute(String.join("; ", statements));
    }
}
