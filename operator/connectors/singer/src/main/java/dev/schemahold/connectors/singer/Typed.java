package dev.schemahold.connectors.singer;

import dev.schemahold.connectors.singer.FieldType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value with the type that it has by itself, in the text form of that type. */
record Typed(Kind kind, String text) {
    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9][0-9]*+)(\\.[0-9]++)?([eE][-+]?[0-9]++)?|NaN|-?Infinity");
    private static final String DAY = "(?<day>[0-9]{4}-[0-9]{2}-[0-9]{2})";
    private static final String CLOCK = "(?<clock>[0-9]{2}:[0-9]{2}(:[0-9]{2}(\\.[0-9]{1,6})?)?)((?<=\\.[0-9]{6})0++)?";
    private static final Pattern DATE = Pattern.compile(DAY);
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern DATE_TIME =
            Pattern.compile(DAY + "([Tt ]" + CLOCK + " ?([Zz]|UTC|(?<offset>[-+][0-9]{2}(:?[0-9]{2})?))?)?");
    private static final int ALWAYS_LONG = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int DOUBLE_EXPONENT = 306;

    /** A string is taken for a time or a number only where the schema says so, and only when nothing of it is lost. */
    static Typed of(Value value, Field declared) {
        String text = value.text();
        return switch (value.form()) {
            case BOOLEAN -> new Typed(Kind.BOOLEAN, text.substring(0, 1));
            case INTEGER -> new Typed(isLong(text) ? Kind.INTEGER : Kind.NUMBER, plain(text));
            case FRACTION -> new Typed(Kind.NUMBER, plain(text));
            case NESTED -> new Typed(Kind.JSON, text);
            case ESCAPED -> new Typed(Kind.ESCAPED, text);
            case STRING -> {
                Kind kind =
                        declared.type() == null ? Kind.STRING : declared.type().kind();
                String read = read(kind, text);
                yield read == null ? new Typed(Kind.STRING, text) : new Typed(kind, read);
            }
        };
    }

    private static @Nullable String read(Kind kind, String text) {
        try {
            return switch (kind) {
                case NUMBER -> NUMBER.matcher(text).matches() && Value.isModest(text) ? plain(text) : null;
                case DATE ->
                    DATE.matcher(text).matches() && LocalDate.parse(text).getYear() > 0 ? text : null;
                case TIME -> {
                    Matcher time = TIME.matcher(text);
                    yield time.matches() ? clock(LocalTime.parse(time.group("clock"))) : null;
                }
                case DATE_TIME -> instant(text);
                default -> null;
            };
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    /** With no offset it is in UTC. */
    private static @Nullable String instant(String text) {
        Matcher parts = DATE_TIME.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        LocalDateTime utc = LocalDate.parse(parts.group("day"))
                .atTime(parts.group("clock") == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group("clock")))
                .minusSeconds(
                        parts.group("offset") == null
                                ? 0
                                : ZoneOffset.of(parts.group("offset")).getTotalSeconds());
        return utc.getYear() < 1 || utc.getYear() > 9999
                ? null
                : utc.toLocalDate() + " " + clock(utc.toLocalTime()) + "+00";
    }

    private static String clock(LocalTime time) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    private static String plain(String literal) {
        if (!Value.isFinite(literal)) {
            return literal.equals("NaN") ? literal : literal.startsWith("-") ? "-Infinity" : "Infinity";
        }
        boolean asItIs = literal.indexOf('e') < 0 && literal.indexOf('E') < 0 && !literal.startsWith("-0");
        return asItIs ? literal : new BigDecimal(literal).toPlainString();
    }

    private static boolean isLong(String digits) {
        return digits.length() <= ALWAYS_LONG || new BigInteger(digits).bitLength() < Long.SIZE;
    }

    /** A number such as 16.0 as the integer that it is, or null. */
    @Nullable
    String asInteger() {
        if (kind != Kind.NUMBER || !Value.isFinite(text)) {
            return null;
        }
        String bare = new BigDecimal(text).stripTrailingZeros().toPlainString();
        return bare.indexOf('.') < 0 && isLong(bare) ? bare : null;
    }

    /** Whether it is a number that a double gives back digit for digit. */
    boolean suitsDouble() {
        if (kind != Kind.NUMBER || !Value.isFinite(text)) {
            return false;
        }
        BigDecimal bare = new BigDecimal(text).stripTrailingZeros();
        return bare.precision() <= DOUBLE_DIGITS && Math.abs(bare.precision() - bare.scale()) <= DOUBLE_EXPONENT;
    }

    @Override
    public String toString() {
        return kind.name();
    }
}
