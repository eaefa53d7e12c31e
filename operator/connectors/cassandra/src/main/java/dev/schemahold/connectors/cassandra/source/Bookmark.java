package dev.schemahold.connectors.cassandra.source;

import dev.schemahold.connectors.cassandra.catalog.CqlColumn;
import dev.schemahold.connectors.cassandra.type.ColumnCodec;
import dev.schemahold.connectors.cassandra.type.Scalar;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.format.StoredForm;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a cursor goes on from. Clients choose its values, and their writes arrive in any order. So a highest value is only a candidate
 * until {@link #SETTLING} has passed since it was seen. Part of the stored format.
 *
 * @param safe rows below this position have all been read; null when that is known of none
 * @param candidate the position that is safe next; null when there is none
 * @param seen when the candidate was found
 */
record Bookmark(@Nullable BigDecimal safe, @Nullable BigDecimal candidate, Instant seen) {
    /** The longest from a client's choice of a value until its write can be read. */
    static final Duration SETTLING = Duration.ofMinutes(5);

    private static final StoredForm<Bookmark> FORM = StoredForm.object(json -> new Bookmark(
            number(json.nullable("safe", StoredForm.TEXT, bookmark -> text(bookmark.safe()))),
            number(json.nullable("candidate", StoredForm.TEXT, bookmark -> text(bookmark.candidate()))),
            json.required("seen", StoredForm.INSTANT, Bookmark::seen)));

    static void requireCursor(CqlColumn column) {
        if (!column.codec().isOrdered() || column.codec().type() == Scalar.TIME) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the cursor " + column.name() + " is "
                            + column.codec().type().cql(),
                    "Name a timestamp, a date, a timeuuid or a number that grows with every change, or use mode full");
        }
    }

    /** A time shows how recently it was chosen. A number does not, so no row is known to be behind it yet. */
    static Bookmark first(CqlColumn cursor, Optional<BigDecimal> highest, Instant now) {
        Optional<BigDecimal> safe = highest.filter(any -> cursor.codec().isClock())
                .map(found -> found.min(ColumnCodec.seconds(now.minus(SETTLING).minus(CursorEnds.lead(cursor)))));
        return new Bookmark(safe.orElse(null), null, now).next(highest, now);
    }

    /** It stays the same while no row is written. */
    Bookmark next(Optional<BigDecimal> highest, Instant now) {
        if (candidate != null && now.isBefore(seen.plus(SETTLING))) {
            return this;
        }
        BigDecimal settled = candidate == null ? safe : candidate;
        return highest.filter(found -> settled == null || found.compareTo(settled) != 0)
                .map(found -> new Bookmark(settled == null ? null : settled.min(found), found, now))
                .orElse(new Bookmark(settled, null, seen));
    }

    static Bookmark parse(String text) {
        return FORM.read(text);
    }

    String text() {
        return FORM.write(this);
    }

    private static @Nullable String text(@Nullable BigDecimal number) {
        return number == null ? null : number.toString();
    }

    private static @Nullable BigDecimal number(@Nullable String text) {
        return text == null ? null : new BigDecimal(text);
    }
}
