package dev.schemahold.connectors.jdbcsource;

import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.model.SoakSource;
import dev.schemahold.testkit.model.SourceTraits;
import dev.schemahold.testkit.model.SourceTraits.Ability;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The soak through the source that SQL Server, Oracle, CockroachDB and Vitess share. See docs/development.md. */
class JdbcSoakCheck {
    @Test
    void noFaultLosesOrChangesAValueOrRepeatsDdl() {

        SourceTraits traits = SourceTraits.of(
                "incremental full", Ability.COLUMN_IDS, Ability.PARTITIONS, Ability.CONSTRAINTS, Ability.TABLE_RENAMES);
        Soak.runLong(
                List.of(new SoakSource(
                        "JDBC",
                        Product.POSTGRESQL,
                        traits,
                        grounds ->
                                grounds.source(Product.POSTGRESQL, end -> new ReadAs(TestConnectors.POSTGRES, end)))),
                3);
    }
}
