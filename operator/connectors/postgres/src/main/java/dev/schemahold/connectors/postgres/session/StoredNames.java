package dev.schemahold.connectors.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.value.Undecoded;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the catalog's names, which like any {@link StoredText} may be no characters. In such a name each byte past ASCII is
 * given as a backslash and three octal digits. No statement of ours can refer to it.
 */
public final class StoredNames {
    private static final Pattern ESCAPED = Pattern.compile("\\\\[23][0-7]{2}");

    private final @Nullable StoredText stored;

    public StoredNames(@Nullable StoredText stored) {
        this.stored = stored;
    }

    /** The select-list item for a name, for {@link #get} or {@link #all} to read. */
    public static String select(String name) {
        return "encode(convert_to(" + name + "::text, CASE WHEN getdatabaseencoding() ~ '^(" + StoredText.COMPLETE
                + ")$' THEN 'UTF8' ELSE 'SQL_ASCII' END::name), 'hex')";
    }

    public String get(ResultSet row, String column) throws SQLException {
        return decode(HexFormat.of().parseHex(row.getString(column)));
    }

    /** The names in an array. */
    public List<String> all(ResultSet row, String column) throws SQLException {
        return Session.strings(row, column).stream()
                .map(hex -> decode(HexFormat.of().parseHex(hex)))
                .toList();
    }

    public String decode(byte[] bytes) {
        String text = stored == null ? new String(bytes, UTF_8) : stored.decode(bytes, 0, bytes.length);
        if (Undecoded.bytes(text) == null) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        for (byte one : bytes) {
            escaped.append(one < 0 ? "\\" + Integer.toOctalString(one & 0xff) : Character.toString(one));
        }
        return escaped.toString();
    }

    public boolean isText(String name) {
        return stored == null || !ESCAPED.matcher(name).find();
    }

    /** Why no statement can be written with these names, if so. */
    public Optional<Problem> problem(Collection<String> names) {
        return names.stream()
                .filter(name -> !isText(name))
                .findFirst()
                .map(name -> new Problem(
                        Reason.INVALID_STREAM,
                        "the name " + name + " has bytes that are no characters in the source's encoding",
                        "Rename it there, or leave it out with excludeStreams or excludeColumns"));
    }
}
