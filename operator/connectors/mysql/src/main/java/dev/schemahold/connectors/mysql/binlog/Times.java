package dev.schemahold.connectors.mysql.binlog;

import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** The log's dates and times, as the server prints them with six digits of fraction. No calendar has zero dates or 838 hours. */
final class Times {
    private static final int FRACTION_BITS = 24;
    private static final long FRACTION = (1L << FRACTION_BITS) - 1;

    private Times() {}

    static String date(ByteBuffer in) {
        long packed = Bytes.little(in, 3);
        return day(packed >> 9, (packed >> 5) & 15, packed & 31);
    }

    /** The seconds and the fraction are one signed number, so a negative time's fraction counts backwards. */
    static String time(ByteBuffer in, int digits) {
        int bytes = (digits + 1) / 2;
        int bits = bytes * Byte.SIZE;
        long signed = Bytes.big(in, 3 + bytes) - (0x800000L << bits);
        long size = Math.abs(signed);
        return time(
                Long.signum(signed) * (((size >> bits) << FRACTION_BITS) + micros(size & ((1L << bits) - 1), bytes)));
    }

    static String dateTime(ByteBuffer in, int digits) {
        return dateTime(((Bytes.big(in, 5) - 0x8000000000L) << FRACTION_BITS) + fraction(in, digits));
    }

    static String timestamp(ByteBuffer in, int digits) {
        long seconds = Bytes.big(in, 4);
        long micros = fraction(in, digits);
        if (seconds == 0 && micros == 0) {
            return dateTime(0);
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
        return time.toLocalDate() + " " + clock(time.getHour(), time.getMinute(), time.getSecond(), micros);
    }

    /** From the server's packed form, which JSON also uses. */
    static String time(long packed) {
        long whole = Math.abs(packed) >> FRACTION_BITS;
        return (packed < 0 ? "-" : "")
                + clock((whole >> 12) & 1023, (whole >> 6) & 63, whole & 63, Math.abs(packed) & FRACTION);
    }

    static String dateTime(long packed) {
        long whole = packed >> FRACTION_BITS;
        long months = whole >> 22;
        return day(months / 13, months % 13, (whole >> 17) & 31) + " "
                + clock((whole >> 12) & 31, (whole >> 6) & 63, whole & 63, packed & FRACTION);
    }

    private static long fraction(ByteBuffer in, int digits) {
        int bytes = (digits + 1) / 2;
        return micros(Bytes.big(in, bytes), bytes);
    }

    private static long micros(long stored, int bytes) {
        return stored * (bytes == 1 ? 10_000 : bytes == 2 ? 100 : 1);
    }

    private static String day(long year, long month, long day) {
        return padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2);
    }

    private static String clock(long hour, long minute, long second, long micros) {
        return padded(hour, 2) + ":" + padded(minute, 2) + ":" + padded(second, 2) + "." + padded(micros, 6);
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }
}
