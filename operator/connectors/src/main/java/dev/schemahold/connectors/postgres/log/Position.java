package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Losses;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A place in one server's log, as seen through one publication. A slot's name proves nothing, so a position also says
 * whose log it is in. Its text is part of the stored format.
 */
record Position(String system, int timeline, long publication, LogSequenceNumber place) {
    private static final Pattern TEXT =
            Pattern.compile("(-?[0-9]+):([0-9]{1,9}):([0-9]{1,10}):([0-9A-F]{1,8}/[0-9A-F]{1,8})");

    static Position parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw Losses.log("the saved position is not one of PostgreSQL's");
        }
        return new Position(
                parts.group(1),
                Integer.parseInt(parts.group(2)),
                Long.parseLong(parts.group(3)),
                LogSequenceNumber.valueOf(parts.group(4)));
    }

    Position at(LogSequenceNumber other) {
        return new Position(system, timeline, publication, other);
    }

    boolean isBefore(LogSequenceNumber other) {
        return place.compareTo(other) < 0;
    }

    String text() {
        return system + ":" + timeline + ":" + publication + ":" + place.asString();
    }
}
