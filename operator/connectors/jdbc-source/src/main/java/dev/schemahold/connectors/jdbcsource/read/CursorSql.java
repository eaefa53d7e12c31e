package dev.schemahold.connectors.jdbcsource.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.jdbc.TimeZones;
import dev.schemahold.connectors.jdbcsource.value.Times;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Values.Temporal.Form;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Conditions on a cursor. A time with no zone may have been written in any, so a new row can sort below an older one. */
record CursorSql(TableSql table, int id) {
    /** How far the westernmost clock is behind UTC. */
    private static final Duration FURTHEST = Duration.ofHours(12);

    /** The coarsest types round a time to the minute. */
    private static final Duration ROUNDING = Duration.ofMinutes(1);

    /** The values that a bookmark may take at this time in UTC. One in the future is passed over, and a day is over only when it is over everywhere. */
    String reached(LocalDateTime now) {
        Form clock = table.codec(id).clock();
        if (clock != null) {
            return compare("<=", clock == Form.DATE ? now.minus(FURTHEST) : now);
        }
        return Stream.concat(
                        Stream.of(table.cell(id) + " IS NOT NULL"),
                        unordered().map(value -> table.compare(id, "<>", value)))
                .collect(joining(" AND "));
    }

    /** The mark at a value that was reached at this time. */
    Bookmark.Mark mark(String value, LocalDateTime now) {
        boolean passed = table.codec(id).clock() != Form.TIMESTAMP
                || time(value)
                        .filter(now.minus(FURTHEST).minus(ROUNDING)::isBefore)
                        .isEmpty();
        return new Bookmark.Mark(value, passed ? null : Times.text(now, Form.TIMESTAMP));
    }

    /** The rows that may not have been read when this bookmark was given. */
    String unread(@Nullable String bookmark, Duration lookback, Supplier<LocalDateTime> utcNow) {
        if (!lookback.isZero() && table.codec(id).clock() == null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "A lookback needs a date or timestamp cursor, and "
                            + table.column(id).name() + " is "
                            + table.column(id).type(),
                    "Remove the lookback");
        }
        Bookmark.Mark safe = Bookmark.parse(bookmark, table.column(id)).safe();
        if (safe == null) {
            return Conditions.ALWAYS;
        }
        List<String> any = new ArrayList<>(List.of(table.cell(id) + " IS NULL"));
        any.add(
                lookback.isZero()
                        ? table.compare(id, ">=", safe.value())
                        : time(safe.value())
                                .map(time -> time.minus(lookback))
                                // No type's range begins later than that of SQL Server's smalldatetime, or MySQL's
                                // timestamp.
                                .filter(time -> time.getYear() > 1970)
                                .map(time -> compare(">=", time))
                                .orElse(Conditions.ALWAYS));
        unordered().forEach(value -> any.add(table.compare(id, "=", value)));
        if (safe.time() != null) {
            LocalDateTime from = Times.utc(safe.time()).minus(lookback).minus(ROUNDING);
            LocalDateTime to = utcNow.get().plus(ROUNDING);
            TimeZones.minutesBehindUtc()
                    .forEach(behind -> any.add(compare(">=", from.minusMinutes(behind)) + " AND "
                            + compare("<=", to.minusMinutes(behind))));
        }
        return String.join(" OR ", any);
    }

    /** A bookmark at one of these would hide every later row, and servers differ in where NaN sorts. */
    private Stream<String> unordered() {
        Values values = table.column(id).type().values();
        boolean floats = values instanceof Values.Floating floating && floating.nonFinite();
        return Stream.concat(
                floats || (values instanceof Values.Decimal decimal && decimal.nan())
                        ? Stream.of("NaN")
                        : Stream.empty(),
                floats || (values instanceof Values.Decimal decimal && decimal.infinity())
                        ? Stream.of("Infinity")
                        : Stream.empty());
    }

    private String compare(String operator, LocalDateTime time) {
        return table.compare(
                id, operator, Times.text(time, requireNonNull(table.codec(id).clock())));
    }

    /** Empty for a date with zeros in it, or one before the common era. */
    private static Optional<LocalDateTime> time(String value) {
        try {
            return Optional.of(Times.utc(value));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
