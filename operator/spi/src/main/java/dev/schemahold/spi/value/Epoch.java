package dev.schemahold.spi.value;

import dev.schemahold.core.row.Row;
import java.time.LocalDate;
import java.util.Objects;

/** Dates and timestamps in their text form, counted from 1970. An infinity is the largest number, with its sign. */
public final class Epoch {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private Epoch() {}

    public static int days(Row row, int cell) {
        byte[] text = row.data();
        int from = row.offset(cell);
        byte last = text[from + row.length(cell) - 1];
        if (last == 'y') {
            return text[from] == '-' ? -Integer.MAX_VALUE : Integer.MAX_VALUE;
        }
        int dash = dash(text, from);
        int year = number(text, from, dash - from);
        return Math.toIntExact(
                LocalDate.of(last == 'C' ? 1 - year : year, number(text, dash + 1, 2), number(text, dash + 4, 2))
                        .toEpochDay());
    }

    /** A timestamp that has a zone is in UTC. */
    public static long micros(Row row, int cell) {
        byte[] text = row.data();
        int from = row.offset(cell);
        int end = from + row.length(cell);
        if (text[end - 1] == 'y') {
            return text[from] == '-' ? -Long.MAX_VALUE : Long.MAX_VALUE;
        }
        int clock = dash(text, from) + "-MM-DD ".length();
        Objects.checkFromIndexSize(clock, "HH:MM:SS".length(), end);
        long micros = 1_000_000L
                * (number(text, clock, 2) * 3600L + number(text, clock + 3, 2) * 60L + number(text, clock + 6, 2));
        if (clock + 8 < end && text[clock + 8] == '.') {
            long unit = 100_000;
            for (int at = clock + 9; at < end && text[at] >= '0' && text[at] <= '9'; at++) {
                micros += unit * (text[at] - '0');
                unit /= 10;
            }
        }
        return Math.addExact(Math.multiplyExact(MICROS_PER_DAY, (long) days(row, cell)), micros);
    }

    /** Where the year ends, which has four digits or more. */
    private static int dash(byte[] text, int from) {
        int dash = from + 4;
        while (text[dash] != '-') {
            dash++;
        }
        return dash;
    }

    private static int number(byte[] text, int from, int digits) {
        int number = 0;
        for (int at = from; at < from + digits; at++) {
            number = 10 * number + Objects.checkIndex(text[at] - '0', 10);
        }
        return number;
    }
}
