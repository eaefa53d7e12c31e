package dev.schemahold.connectors.embedded;

import dev.schemahold.connectors.jdbcsource.ReadAs;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.model.SoakSource;
import dev.schemahold.testkit.model.SourceTraits;
import dev.schemahold.testkit.model.SourceTraits.Ability;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The soak through Debezium's engine. See docs/development.md. */
class DebeziumSoakCheck {
    @Test
    void noFaultLosesOrChangesAValueOrRepeatsDdl() {

        SourceTraits traits = SourceTraits.of(
                "cdc", Ability.COLUMN_IDS, Ability.PARTITIONS, Ability.CONSTRAINTS, Ability.TABLE_RENAMES);
        Soak.runLong(
                List.of(new SoakSource(
                        "DEBEZIUM",
                        Product.POSTGRESQL,
                        traits,
                        grounds -> grounds.source(Product.POSTGRESQL, end -> new ReadAs(DebeziumPostgres.TYPE, end)))),
                3);
    }
}
