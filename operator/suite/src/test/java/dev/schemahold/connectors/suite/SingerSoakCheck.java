package dev.schemahold.connectors.suite;

import dev.schemahold.testkit.fault.Embedded;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.model.SoakDestination;
import dev.schemahold.testkit.model.SoakSource;
import dev.schemahold.testkit.model.SourceTraits;
import dev.schemahold.testkit.model.SourceTraits.Ability;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The soak from a Singer tap, into every destination. See docs/development.md. */
class SingerSoakCheck {
    @Test
    void noFaultLosesOrChangesAValueOrRepeatsDdl() {

        SourceTraits traits = SourceTraits.of(
                "singer",
                Ability.COLUMN_IDS,
                Ability.RESYNC,
                Ability.KEYLESS_TABLES,
                Ability.PARTITIONS,
                Ability.CONSTRAINTS,
                Ability.TABLE_RENAMES,
                Ability.KEY_CHANGES);
        Soak.runLong(
                List.of(new SoakSource("SINGER", Product.POSTGRESQL, traits, grounds -> new TapSite())),
                SoakDestination.all(),
                seed -> Embedded::new,
                3);
    }
}
