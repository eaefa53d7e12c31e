package dev.schemahold.connectors.mysql.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A position: all that a reader needs to go on. Its text is part of the stored format.
 *
 * @param server the identity of the one whose log has the place
 * @param born when the place's file was begun, by which another file of the same name is known
 * @param gtids of every transaction before the place, by which another server can take over; empty when not known
 * @param prepared for each XA transaction that awaits its outcome, the tables that it wrote
 * @param last the event that ends at the place; null when it is not known, as at the start of a file
 */
record Resume(
        String server,
        Place place,
        long born,
        String gtids,
        Map<String, List<TableName>> prepared,
        @Nullable LastEvent last) {
    /** Where an event starts, and its {@link Event#fingerprint}. A log that was wound back and has grown again has another there. */
    record LastEvent(long offset, String fingerprint) {}

    Resume(String server, Place place, long born, String gtids, Map<String, List<TableName>> prepared) {
        this(server, place, born, gtids, prepared, null);
    }

    static Resume parse(String text) {
        if (!text.startsWith("{")) {
            throw Losses.log("the saved position is not one of MySQL's");
        }
        return ResumeForm.RESUME.read(text);
    }

    String text() {
        return ResumeForm.RESUME.write(this);
    }
}
