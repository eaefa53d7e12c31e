package dev.schemahold.engine.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.row.Row;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SpoolEntryTest {
    @Property(seed = "1", tries = 200)
    void changesReadBackWithTheirTxIdsNullsAndUnsentCells(@ForAll long seed, @ForAll String text) {
        Random random = new Random(seed);
        SpoolEntry.Changes written = new SpoolEntry.Changes(new ArrayList<>(), new ArrayList<>());
        for (int i = random.nextInt(6); i > 0; i--) {
            ChangeEvent.Operation operation = ChangeEvent.Operation.values()[random.nextInt(3)];
            written.txIds().add(Integer.toString(random.nextInt(2)));
            written.changes()
                    .add(new RowChange(
                            operation,
                            operation == ChangeEvent.Operation.INSERT ? null : row(random, text),
                            operation == ChangeEvent.Operation.DELETE ? null : row(random, text)));
        }

        assertThat(SpoolEntry.decode(written.encode())).isEqualTo(written);
    }

    private static Row row(Random random, String text) {
        Row cells = Row.of(text, "", null, "\\N");
        return cells.select(random.ints(4, -1, cells.size()).toArray());
    }
}
