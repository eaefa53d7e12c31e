package dev.schemahold.connectors.postgres.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.fuzz.FuzzTarget;
import dev.schemahold.fuzz.Refusals;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One line of COPY's text, with three cells. The same bytes must also read back after they are written as a value. */
public final class CopyTextTarget implements FuzzTarget {
    private static final int CELLS = 3;

    private final CopyText writer = new CopyText();

    @Override
    public boolean accepts(byte[] input) throws Exception {
        readsBack(new RowBuilder(CELLS)
                .add(input, 0, input.length)
                .add(null)
                .add("")
                .build());
        List<Row> rows = new ArrayList<>();
        boolean taken = Refusals.passes(() -> rows.add(CopyText.read(input.clone(), CELLS)));
        if (taken) {
            readsBack(rows.get(0));
        }
        return taken;
    }

    private void readsBack(Row row) throws SQLException, IOException {
        CopiedBytes line = new CopiedBytes();
        writer.write(List.of(row), line.copy());
        assertThat(CopyText.read(line.bytes(), CELLS)).isEqualTo(row);

        ByteArrayOutputStream shortened = new ByteArrayOutputStream();
        CopyText.shorten(new DataInputStream(new ByteArrayInputStream(line.bytes())), new DataOutputStream(shortened));
        assertThat(shortened.toByteArray()).isEqualTo(line.bytes());
    }
}
