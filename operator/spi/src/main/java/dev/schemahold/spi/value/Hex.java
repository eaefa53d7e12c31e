package dev.schemahold.spi.value;

import dev.schemahold.core.type.Values;
import java.util.HexFormat;

/** Bytes in the text form in which they travel; see {@link Values.Bytes}. */
public final class Hex {

    private Hex() {}

    public static String of(byte[] bytes) {
        return "\\x" + HexFormat.of().formatHex(bytes);
    }

    public static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex, 2, hex.length());
    }
}
