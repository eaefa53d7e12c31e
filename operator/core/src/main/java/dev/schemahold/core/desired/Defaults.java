package dev.schemahold.core.desired;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.Values;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Refuses a declared default that a database would take without complaint, and turn into another value. */
public final class Defaults {
    /** A server reads these as the moment at which the DDL runs, and then keeps that moment. */
    private static final Pattern RELATIVE_TIME = Pattern.compile(
            "(?<![a-z])(now|today|tomorrow|yesterday)(?![a-z])|current_|localtime", Pattern.CASE_INSENSITIVE);

    private static final Pattern TIME_RANGE = Pattern.compile("(ts|tstz|date)(multi)?range");
    private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9]*\\.[0-9]+");

    private Defaults() {}

    public static void requireConstant(Column column) {
        String value = column.defaultValue();
        if (value == null) {
            return;
        }
        Values values = column.type().values();
        if (isTemporal(values) && RELATIVE_TIME.matcher(value).find()) {
            throw refused(
                    column,
                    "would stay the moment at which the column was made, as a default is a fixed value and never an expression",
                    "Write a date or time, or remove it and set the expression in the destination");
        }
        if (NUMBER.matcher(value.strip()).matches()
                && new BigDecimal(value.strip()).stripTrailingZeros().scale() > scale(values)) {
            throw refused(column, "would be rounded in " + column.type(), "Write a value that the type has");
        }
    }

    private static boolean isTemporal(Values values) {
        return values instanceof Values.Temporal
                || (values instanceof Values.ArrayOf array
                        && isTemporal(array.element().values()))
                || (values instanceof Values.Named named
                        && TIME_RANGE.matcher(named.name()).matches());
    }

    private static int scale(Values values) {
        if (values instanceof Values.Decimal decimal && decimal.precision() != null) {
            return decimal.scale();
        }
        return values instanceof Values.Integral ? 0 : Integer.MAX_VALUE;
    }

    private static Failure refused(Column column, String why, String next) {
        return new Failure(
                Reason.INVALID_STREAM,
                "the default '" + column.defaultValue() + "' of " + column.name() + " " + why,
                next);
    }
}
