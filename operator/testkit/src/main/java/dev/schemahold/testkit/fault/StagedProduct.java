package dev.schemahold.testkit.fault;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.suite.DuckDbEnd;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.IcebergEnd;

/** The destinations whose state is in a PostgreSQL database, which is the server that faults strike. */
public enum StagedProduct {
    /** Its catalog is a file, so a restore takes the state store back and leaves the tables. */
    ICEBERG,
    /** Its catalog is in the state store's database, so a commit of the catalog can be cut or go unanswered. */
    ICEBERG_ON_POSTGRESQL,
    DUCKDB;

    End sink(Database state) {
        return switch (this) {
            case ICEBERG -> IcebergEnd.local();
            case ICEBERG_ON_POSTGRESQL -> IcebergEnd.local(state);
            case DUCKDB -> new DuckDbEnd();
        };
    }
}
