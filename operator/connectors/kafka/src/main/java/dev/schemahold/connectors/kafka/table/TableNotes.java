package dev.schemahold.connectors.kafka.table;

import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.TEXT;

import dev.schemahold.connectors.debezium.Vendor;
import dev.schemahold.connectors.kafka.message.Message;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.format.StoredForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What is known of a table beyond its columns. It is the shape's storage, and so part of the stored format.
 *
 * @param reading names the flow's reading of the topic in a position; empty until it is followed
 * @param layout the fingerprint of the messages that have this shape
 * @param lastId the highest that any of its columns has had
 * @param beginsLate whether the topic's oldest messages were gone when it was first seen
 * @param losses by column, what the connector takes from its values
 * @param defaulted the columns in which the converter may be putting a default in the place of NULL
 * @param unfilled the columns that were added with a value for the older rows, which the connector does not send
 */
public record TableNotes(
        String reading,
        Message.Origin origin,
        String layout,
        int lastId,
        boolean beginsLate,
        Map<String, String> losses,
        List<String> defaulted,
        List<String> unfilled) {
    private static final StoredForm<Message.Origin> ORIGIN = StoredForm.object(json -> new Message.Origin(
            json.required("connector", TEXT, Message.Origin::connector),
            json.required("collection", TEXT, Message.Origin::collection),
            json.required("vendor", StoredForm.constants(Vendor.values(), Vendor::connector), Message.Origin::vendor)));
    private static final StoredForm<TableNotes> FORM = StoredForm.object(json -> new TableNotes(
            json.required("reading", TEXT, TableNotes::reading),
            json.required("origin", ORIGIN, TableNotes::origin),
            json.required("layout", TEXT, TableNotes::layout),
            json.required("lastId", INT, TableNotes::lastId),
            json.required("beginsLate", BOOLEAN, TableNotes::beginsLate),
            json.required("losses", TEXT.byName(), TableNotes::losses),
            json.required("defaulted", TEXT.list(), TableNotes::defaulted),
            json.required("unfilled", TEXT.list(), TableNotes::unfilled)));

    /** Empty for a shape that another kind of source gave. */
    public static Optional<TableNotes> in(SourceTable table) {
        return FORM.tryRead(table.storage());
    }

    public static TableNotes of(SourceTable table) {
        return FORM.read(table.storage());
    }

    public SourceTable on(SourceTable table) {
        return new SourceTable(table.id(), table.name(), table.columns(), table.key(), FORM.write(this));
    }

    public TableNotes read(String name) {
        return new TableNotes(name, origin, layout, lastId, beginsLate, losses, defaulted, unfilled);
    }

    /** Once a NULL has come in a column that has a default. */
    public TableNotes keepingNulls() {
        return new TableNotes(reading, origin, layout, lastId, beginsLate, losses, List.of(), unfilled);
    }

    /** Once a snapshot has sent every row. */
    public TableNotes complete() {
        return new TableNotes(reading, origin, layout, lastId, false, losses, defaulted, List.of());
    }

    public boolean lacksValues() {
        return beginsLate || !unfilled.isEmpty();
    }

    /** With {@code resends}, the rows that the topic lacks have been asked for. */
    public List<String> warnings(boolean resends) {
        List<String> warnings = new ArrayList<>();
        new TreeMap<>(losses)
                .forEach((column, loss) -> warnings.add(
                        column + " is not exact in Kafka, so the destination may get other values than the source has: "
                                + loss));
        if (!defaulted.isEmpty()) {
            warnings.add(
                    "a NULL in " + String.join(", ", defaulted)
                            + " reaches Kafka as the column's default, unless value.converter.replace.null.with.default=false (in Avro, ignore.default.for.nullables=true)");
        }
        String remedy = ". Have Debezium take a snapshot of the table";
        if (beginsLate && !resends) {
            warnings.add(
                    "its oldest messages were gone before it was first read, so rows that have not changed since are missing"
                            + remedy);
        }
        if (!unfilled.isEmpty() && !resends) {
            warnings.add("older rows have no value in " + String.join(", ", unfilled)
                    + ", as Debezium sends none for a column that is added" + remedy);
        }
        return warnings;
    }
}
