package dev.schemahold.connectors.mysql;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.testkit.sandbox.MySqlServer;

/** The servers that MySQL tests run on. */
public final class Flavours {
    private Flavours() {}

    /** Skips the test when that is MariaDB and the machine has none. */
    public static MySqlServer server(MySqlServer.Flavour flavour) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        return MySqlServer.shared(flavour);
    }
}
