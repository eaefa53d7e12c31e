package dev.schemahold.controller.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.api.ApiJson;
import dev.schemahold.api.hold.HoldChange;
import dev.schemahold.api.hold.HoldOption;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExcerptsTest {
    @Test
    void aHoldOnTenThousandTablesFitsAnObjectAndSaysWhatItLeftOut() throws IOException {
        String name = "\1".repeat(63);
        var option = new HoldOption(
                Action.APPLY,
                name.repeat(10_000),
                Collections.nCopies(10_000, "TRUNCATE " + name),
                Collections.nCopies(10_000, new HoldOption.Warning("RemovesData", name)),
                "kubectl");
        var hold = new SchemaHold();
        hold.setSpec(Excerpts.of(new HoldSpec(
                "shop",
                "warehouse",
                null,
                Scope.PIPELINE,
                Collections.nCopies(10_000, new HoldChange("TableExists", null, null, name)),
                null)));
        hold.setStatus(Excerpts.of(new HoldStatus(
                1,
                HoldState.REFUSED,
                name.repeat(10_000),
                name.repeat(10_000),
                0,
                "p-1",
                Collections.nCopies(4, option),
                null,
                null,
                List.of(),
                null,
                null,
                List.of())));

        assertThat(ApiJson.mapper().writeValueAsBytes(hold).length)
                .as("etcd takes 1.5 MiB")
                .isLessThan(1_400_000);
        List<String> sql = hold.getStatus().sql(Action.APPLY);
        assertThat(sql).last().asString().startsWith("-- " + (10_001 - sql.size()) + " more");
        assertThat(hold.getSpec().changes()).last().extracting(HoldChange::kind).isEqualTo("More");
    }
}
