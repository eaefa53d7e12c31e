package dev.schemahold.api;

import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;

/** The text formats of fields: the pattern that admission checks, its name in an error, and its value. */
public final class Formats {
    public static final String DURATION = "^([0-9]{1,5}(ms|s|m|h|d)){1,5}$";
    public static final String POSITIVE_DURATION = "^[1-9][0-9]{0,4}(ms|s|m|h|d)([0-9]{1,5}(ms|s|m|h|d)){0,4}$";
    public static final String SIZE = "^[1-9][0-9]{0,5}([.][0-9]{1,3})?(k|M|G|T|Ki|Mi|Gi|Ti)$";
    public static final String CRON = "^[-0-9A-Za-z*?/,#]+( +[-0-9A-Za-z*?/,#]+){4}$";
    public static final String STREAM = "^([^.\"]|\"[^\"]*\")+([.]([^.\"]|\"[^\"]*\")+)?$";
    public static final String TIME =
            "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(Z|[-+][0-9]{2}:[0-9]{2})$";
    public static final String LABEL = "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$";
    public static final String OBJECT_NAME = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";

    private static final java.util.regex.Pattern DURATION_PART = java.util.regex.Pattern.compile("([0-9]+)([a-z]+)");

    private Formats() {}

    public static String describe(String pattern) {
        return switch (pattern) {
            case DURATION -> "a duration such as 0s, 30s, 5m, 1h30m or 7d";
            case POSITIVE_DURATION -> "a duration above zero, such as 30s, 5m, 1h30m or 7d";
            case SIZE -> "a size such as 500Mi or 10Gi";
            case CRON -> "a cron schedule of five fields, such as \"0 3 * * *\"";
            case STREAM -> "a name such as sales.orders, or a pattern such as sales.*";
            case TIME -> "a time such as 2027-01-31T00:00:00Z";
            case LABEL -> "a name of at most 63 lowercase letters, digits and dashes";
            case OBJECT_NAME -> "a name of lowercase letters, digits, dashes and dots";
            default -> "text";
        };
    }

    /** The value of a text that matches {@link #DURATION}. */
    public static Duration duration(String text) {
        Duration total = Duration.ZERO;
        Matcher part = DURATION_PART.matcher(text);
        while (part.find()) {
            ChronoUnit unit = switch (part.group(2)) {
                case "ms" -> ChronoUnit.MILLIS;
                case "s" -> ChronoUnit.SECONDS;
                case "m" -> ChronoUnit.MINUTES;
                case "h" -> ChronoUnit.HOURS;
                case "d" -> ChronoUnit.DAYS;
                default -> throw new IllegalArgumentException(text + " is not " + describe(DURATION));
            };
            total = total.plus(Long.parseLong(part.group(1)), unit);
        }
        return total;
    }

    /** The bytes in a text that matches {@link #SIZE}. */
    public static long bytes(String text) {
        return Quantity.getAmountInBytes(new Quantity(text)).longValue();
    }
}
