package dev.schemahold.cli.text;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.schemahold.api.ApiJson;
import dev.schemahold.controller.request.Queries;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.core.type.Oversized;
import dev.schemahold.engine.report.HeldPage;

/** Prints the values that are parked under one hold. */
public final class HeldValuesText {
    private static final int SHOWN_ROWS = 20;
    private static final int SHOWN_CHARACTERS = 200;

    private final Queries queries;
    private final String hold;
    private final Terminal terminal;

    public HeldValuesText(Queries queries, String hold, Terminal terminal) {
        this.queries = queries;
        this.hold = hold;
        this.terminal = terminal;
    }

    /** The first few, cut short. */
    public void show() {
        HeldPage page = queries.heldValues(hold, "");
        var table = new TextTable("KEY", "COLUMN", "VALUE");
        page.rows().stream()
                .limit(SHOWN_ROWS)
                .forEach(row -> row.cells().stream()
                        .filter(cell -> cell.held() || row.key().equals("{}"))
                        .forEach(cell -> table.add(row.key(), cell.column(), shown(cell))));
        terminal.print(page.rows().isEmpty() ? "No values are held under " + hold : table.toString());
        if (page.rows().size() > SHOWN_ROWS || page.next() != null) {
            terminal.note("There are more. -o json gives all of them, whole");
        }
    }

    private static String shown(HeldPage.Cell cell) {
        String value = cell.value();
        if (value == null) {
            return "NULL";
        }
        return Oversized.is(value)
                ? "(never read: only the source has it)"
                : Words.quoted(Conditions.clip(value, SHOWN_CHARACTERS));
    }

    /** All of them, as a JSON object on a line for each row. */
    public void export() {
        ObjectMapper json = ApiJson.mapper();
        for (String after = ""; after != null; ) {
            HeldPage page = queries.heldValues(hold, after);
            page.rows().forEach(row -> terminal.out().println(line(row, json)));
            after = page.next();
        }
    }

    private static ObjectNode line(HeldPage.HeldRow row, ObjectMapper json) {
        ObjectNode line = json.createObjectNode()
                .putRawValue("key", new RawValue(row.key()))
                .put("copies", row.copies());
        for (HeldPage.Cell cell : row.cells()) {
            String value = cell.value();
            if (value != null && Oversized.is(value)) {
                line.withArray("unread").add(cell.column());
            } else {
                line.withObjectProperty(cell.held() ? "held" : "waiting").put(cell.column(), value);
            }
        }
        return line;
    }
}
