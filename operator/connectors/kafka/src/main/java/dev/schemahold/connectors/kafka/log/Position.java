package dev.schemahold.connectors.kafka.log;

import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TEXT;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.format.StoredForm;
import java.util.Map;

/**
 * How far each topic has been delivered. It is part of the stored format.
 *
 * @param readings by their names. That of a table which is not followed now is kept, so that it can go on later.
 * @param skipsLoss whether a person has agreed to go on past the messages that are gone by now
 */
record Position(Map<String, Reading> readings, boolean skipsLoss) {
    static final Position START = new Position(Map.of(), false);

    private static final StoredForm<Partition> PARTITION = StoredForm.object(json -> new Partition(
            json.required("next", LONG, Partition::next),
            json.required("size", INT, Partition::size),
            json.required("layout", TEXT, Partition::layout),
            json.required("afterDelete", BOOLEAN, Partition::afterDelete),
            json.required("repeats", Repeats.FORM, Partition::repeats)));
    private static final StoredForm<Reading> READING = StoredForm.object(json -> new Reading(
            json.required("topic", TEXT, Reading::topic),
            json.required("partitions", PARTITION.byNumber(), Reading::partitions),
            json.required("currentAt", LONG, Reading::currentAt),
            json.required("table", TableEvents.FORM, Reading::table)));
    private static final StoredForm<Position> FORM = StoredForm.object(json -> new Position(
            json.required("readings", READING.byName(), Position::readings),
            json.required("skipsLoss", BOOLEAN, Position::skipsLoss)));

    /**
     * One table's reading of its topic.
     *
     * @param currentAt when it began or was last at the topic's end, in milliseconds since 1970
     */
    record Reading(String topic, Map<Integer, Partition> partitions, long currentAt, TableEvents.State table) {}

    /**
     * How far one partition has been read.
     *
     * @param size of its last message, by which its lag is estimated
     * @param layout the fingerprint of its last row
     * @param afterDelete whether its last message was a delete
     */
    record Partition(long next, int size, String layout, boolean afterDelete, Repeats.State repeats) {
        static Partition at(long next) {
            return new Partition(next, 0, "", false, Repeats.State.at(next));
        }
    }

    static Position parse(String text) {
        return FORM.tryRead(text)
                .orElseThrow(() -> new Failure(
                        Reason.LOG_LOST,
                        "the saved position is not one in Kafka",
                        "Check that the Connection names the right source"));
    }

    String text() {
        return FORM.write(this);
    }
}
