package dev.schemahold.connectors.postgres.ddl;

import dev.schemahold.core.type.Values;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The characters that a database's encoding has. */
public final class Repertoire {
    public static final Repertoire ALL = new Repertoire(null);

    private static final Map<String, String> JAVA_NAMES = Map.of(
            "LATIN5", "ISO-8859-9",
            "LATIN7", "ISO-8859-13",
            "LATIN9", "ISO-8859-15",
            "LATIN10", "ISO-8859-16",
            "KOI8R", "KOI8-R",
            "KOI8U", "KOI8-U",
            "WIN866", "IBM866",
            "EUC_CN", "GB2312",
            "EUC_JIS_2004", "EUC-JP");

    private final @Nullable Charset charset;

    private Repertoire(@Nullable Charset charset) {
        this.charset = charset;
    }

    /** By {@code server_encoding}. SQL_ASCII stores whatever it is given. One that Java does not know is trusted with ASCII. */
    public static Repertoire of(String encoding) {
        if (encoding.equals("UTF8") || encoding.equals("SQL_ASCII")) {
            return ALL;
        }
        String name =
                JAVA_NAMES.getOrDefault(encoding, encoding.replace('_', '-').replace("WIN", "windows-"));
        return new Repertoire(Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.US_ASCII);
    }

    /** Whether a value of the type can have a character that is not among these. */
    boolean mayLack(Values values) {
        if (values instanceof Values.ArrayOf array) {
            return mayLack(array.element().values());
        }
        return charset != null
                && (values instanceof Values.Characters
                        || values instanceof Values.Enumeration
                        || values instanceof Values.LabelSet
                        || (values instanceof Values.Named named
                                && !named.name().equals("uuid")));
    }

    /** Java writes a few characters as others that look like them, so the text must also come back. */
    boolean has(String text) {
        return charset == null || new String(text.getBytes(charset), charset).equals(text);
    }
}
