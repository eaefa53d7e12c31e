package dev.schemahold.spi.value;

import java.time.LocalDate;
import java.util.Objects;

/** Dates and timestamps in their text form, counted from 1970. An infinity is the largest number, with its sign. */
public final class Epoch {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private Epoch() {}

    public static int days(String text) {
        if (text.endsWith("infinity")) {
            return text.startsWith("-") ? -Integer.MAX_VALUE : Integer.MAX_VALUE;
        }
        int dash = text.indexOf('-');
        int year = number(text, 0, dash);
        return Math.toIntExact(LocalDate.of(
                        text.endsWith(" BC") ? 1 - year : year, number(text, dash + 1, 2), number(text, dash + 4, 2))
                .toEpochDay());
    }

    /** A timestamp that has a zone is in UTC. */
    public static long micros(String text) {
        if (text.endsWith("infinity")) {
            return text.startsWith("-") ? -Long.MAX_VALUE : Long.MAX_VALUE;
        }
        int clock = text.indexOf(' ') + 1;
        long micros = 1_000_000L
                * (number(text, clock, 2) * 3600L + number(text, clock + 3, 2) * 60L + number(text, clock + 6, 2));
        if (text.startsWith(".", clock + 8)) {
            long unit = 100_000;
            for (int at = clock + 9; at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
                micros += unit * (text.charAt(at) - '0');
                unit /= 10;
            }
        }
        return Math.addExact(Math.multiplyExact(MICROS_PER_DAY, (long) days(text)), micros);
    }

    private static int number(String text, int from, int digits) {
        int number = 0;
        for (int at = from; at < from + digits; at++) {
            int digit = text.charAt(at) - '0';
            number = 10 * number + Objects.checkIndex(digit, 10);
        }
        return number;
    }
}
