package dev.schemahold.engine.inspect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.state.format.SchemaForms;
import java.util.Comparator;
import java.util.List;

/** A source's catalog as a file that people keep. */
public record SchemaSnapshot(int format, List<SourceTable> tables) {
    private static final int FORMAT = 1;

    /** Leaves out how the tables are stored, which changes when their shape does not. */
    public static String write(List<SourceTable> tables) {
        return SchemaForms.SCHEMA_SNAPSHOT.writeIndented(new SchemaSnapshot(
                FORMAT,
                tables.stream()
                        .sorted(Comparator.comparing(table -> table.name().toString()))
                        .map(table -> new SourceTable(table.id(), table.name(), table.columns(), table.key(), ""))
                        .toList()));
    }

    public static List<SourceTable> read(String text) {
        SchemaSnapshot snapshot = SchemaForms.SCHEMA_SNAPSHOT
                .tryRead(text.startsWith("\uFEFF") ? text.substring(1) : text)
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_STREAM, "this is not a schema snapshot", "Make one with schemahold discover"));
        if (snapshot.format() > FORMAT) {
            throw new Failure(
                    Reason.NEWER_FORMAT,
                    "the snapshot is in format " + snapshot.format() + ", from a later release",
                    "Upgrade Schemahold");
        }
        return snapshot.tables();
    }
}
