package dev.schemahold.core.type;

import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a text column's value travels when its bytes are not all characters: NUL, U+FFFF, and then the bytes in their own text
 * form. Only a column of bytes takes it. A real text that begins like that travels as its bytes too.
 */
public final class Undecoded {
    private static final String MARK = "\0\uFFFF";
    private static final Pattern BYTES = Pattern.compile("\\\\x(?:[0-9a-f]{2})++");

    private Undecoded() {}

    public static String of(byte[] bytes, int from, int to) {
        return MARK + "\\x" + HexFormat.of().formatHex(bytes, from, to);
    }

    /** The bytes that a value stands for, as {@link Values.Bytes} spells them; null for one that is text. */
    public static @Nullable String bytes(String value) {
        return value.startsWith(MARK)
                        && BYTES.matcher(value)
                                .region(MARK.length(), value.length())
                                .matches()
                ? value.substring(MARK.length())
                : null;
    }
}
