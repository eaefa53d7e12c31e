package dev.schemahold.engine.state;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.engine.report.HoldReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes the entries of a flow's history. */
public final class History {

    private static final AtomicLong LAST = new AtomicLong();

    private History() {}

    public static HistoryEntry ofTable(
            Instant now,
            HistoryEntry.Kind kind,
            String stream,
            String message,
            List<Change> changes,
            List<String> sql) {
        return new HistoryEntry(id(now), at(now), kind, stream, null, message, changes, sql, null);
    }

    /** For an object that is to be made again. */
    public static HistoryEntry ofDrop(Instant now, String stream, ObjectName object, String why, List<String> sql) {
        String message = "Dropped the " + object.label() + " for now, as " + why;
        return ofTable(now, HistoryEntry.Kind.SCHEMA_CHANGED, stream, message, List.of(), sql);
    }

    public static HistoryEntry ofHold(Instant now, @Nullable String stream, HoldLifecycle.Event event) {
        Hold hold = event.hold();
        List<Change> changes = hold.finding().changes();
        return new HistoryEntry(
                id(now),
                at(now),
                event.kind(),
                stream,
                hold.name(),
                event.message(),
                changes,
                event.sql(),
                hold.request());
    }

    public static HistoryEntry ofRequest(Instant now, HoldReport hold, Request request) {
        String message = "Requested " + request.action().label() + " by " + request.route();
        HistoryEntry.Kind kind = HistoryEntry.Kind.RELEASE_PENDING;
        return new HistoryEntry(
                id(now), at(now), kind, hold.stream(), hold.name(), message, hold.changes(), List.of(), request);
    }

    private static Instant at(Instant now) {
        return now.truncatedTo(ChronoUnit.MILLIS);
    }

    private static String id(Instant now) {
        long micros = LAST.updateAndGet(last -> Math.max(last + 1, ChronoUnit.MICROS.between(Instant.EPOCH, now)));
        return String.format(Locale.ROOT, "%018d%s", micros, Tokens.random(4));
    }
}
