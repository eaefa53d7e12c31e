package dev.schemahold.connectors.postgres.type;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The type {@code money}, which stores a whole number and leaves it to {@code lc_monetary} where the point goes. With two
 * fractional digits it travels as itself, in the C locale's text. With any other number it travels as a decimal.
 */
public final class Money {

    private static final int DIGITS = 19;
    private static final Pattern NOT_DIGITS = Pattern.compile("[^0-9]");
    private static final Pattern NEGATIVE = Pattern.compile("[-(\\u2212]");

    private Money() {}

    /** Whether it is {@code money} or an array of it. */
    public static boolean is(DataType type) {
        return type.dialect().equals(TypeNames.DIALECT) && element(type).sql().equals("money");
    }

    /** A type for which {@link #is} holds, as the decimals that it has at this scale. */
    public static DataType asDecimal(DataType type, int scale) {
        DataType decimal = TypeNames.type("money(" + scale + ")", new Values.Decimal(DIGITS, scale, false, false));
        return type.values() instanceof Values.ArrayOf ? TypeNames.arrayOf(decimal) : decimal;
    }

    /** Whether {@link #asDecimal} made the type. */
    public static boolean isDecimal(DataType type) {
        return type.sql().startsWith("money(");
    }

    /** A value's text in any locale, as that of a type that {@link #asDecimal} made. Every locale prints all the stored digits. */
    public static String decimal(String text, DataType type) {
        int scale = ((Values.Decimal) element(type).values()).scale();
        UnaryOperator<String> amount = money -> {
            BigDecimal size =
                    new BigDecimal(new BigInteger(NOT_DIGITS.matcher(money).replaceAll("")), scale);
            return (NEGATIVE.matcher(money).find() ? size.negate() : size).toPlainString();
        };
        return type.values() instanceof Values.ArrayOf ? ArrayText.map(text, amount) : amount.apply(text);
    }

    private static DataType element(DataType type) {
        return type.values() instanceof Values.ArrayOf array ? array.element() : type;
    }
}
