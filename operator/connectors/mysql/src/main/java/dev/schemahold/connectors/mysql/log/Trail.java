package dev.schemahold.connectors.mysql.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.mysql.binlog.Bytes;
import dev.schemahold.connectors.mysql.binlog.Event;
import dev.schemahold.connectors.mysql.binlog.Gtid;
import dev.schemahold.connectors.mysql.catalog.Gtids;
import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.connectors.mysql.catalog.Point;
import dev.schemahold.core.schema.TableName;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a stream of events has got to, by its place and by the GTIDs that it has passed. */
final class Trail {
    private final String server;
    private final Function<String, Optional<Gtids>> beforeFile;
    private final Function<String, Optional<Gtids>> loggedBeforeFile;
    private Place place;
    private Resume.@Nullable LastEvent last;

    /** Zero from the end of one file until the next has said when it was begun. */
    private long born;

    /** Null from a transaction that has no GTID until a file begins under a server that gives them. */
    private @Nullable Gtids passed;

    Trail(
            Resume from,
            Function<String, Optional<Gtids>> beforeFile,
            Function<String, Optional<Gtids>> loggedBeforeFile) {
        this.loggedBeforeFile = loggedBeforeFile;
        this.beforeFile = beforeFile;
        server = from.server();
        place = from.place();
        born = from.born();
        last = from.last();
        passed = from.gtids().isEmpty() ? null : Gtids.parse(from.gtids());
    }

    Place place() {
        return place;
    }

    /** Whether a reader could go on from here, when no transaction is open. */
    boolean isInAFile() {
        return born != 0;
    }

    Point here() {
        return new Point(server, "", place);
    }

    Resume resume(Map<String, List<TableName>> prepared) {
        return new Resume(server, place, born, passed == null ? "" : passed.text(), prepared, last);
    }

    /** Moves past an event, and gives the point where it started. */
    Point pass(Event event) {
        Point start = here();
        if (event.type() == Event.Type.ROTATE) {
            rotate(event.body());
            return start;
        }
        advance(event);
        if (event.type() == Event.Type.FORMAT) {
            if (born == 0) {
                enterFile();
            }
            born = event.timestamp();
        }
        if (event.type() != Event.Type.GTID && event.type() != Event.Type.MARIADB_GTID) {
            return start;
        }
        Gtid gtid = Gtid.of(event);
        if (gtid == null) {
            passed = null;
            return start;
        }
        if (passed != null) {
            passed.add(gtid.origin(), gtid.number());
        }
        return new Point(server, gtid.text(), start.place());
    }

    /** The server goes on to the next file without a word when one was cut between two transactions. */
    private void enterFile() {
        Gtids had = passed;
        if (had == null) {
            passed = beforeFile.apply(place.file()).orElse(null);
        } else if (loggedBeforeFile
                .apply(place.file())
                .filter(logged -> !had.containsAll(logged.proof()))
                .isPresent()) {
            throw Losses.log(place.file() + " follows transactions that the files before it no longer have");
        }
    }

    private void rotate(ByteBuffer body) {
        long offset = body.getLong();
        Place next = new Place(Bytes.text(body, body.remaining()), offset);
        if (!next.file().equals(place.file())) {
            place = next;
            last = null;
            born = 0;
        }
    }

    /** An event says only the low 32 bits of where it ends, and one large transaction can take a file past those. */
    private void advance(Event event) {
        long ahead = (event.end() - place.offset()) & 0xffff_ffffL;
        if (event.end() != 0 && event.type() != Event.Type.HEARTBEAT && ahead > 0 && ahead < Integer.MAX_VALUE) {
            last = event.type() == Event.Type.FORMAT ? null : new Resume.LastEvent(place.offset(), event.fingerprint());
            place = new Place(place.file(), place.offset() + ahead);
        }
    }
}
