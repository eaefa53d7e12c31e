package dev.schemahold.connectors.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Failure;
import dev.schemahold.spi.value.Undecoded;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Decodes text as a database stores it. Some encodings have bytes that stand for no character, and the server fails a whole
 * query, or the whole log, when it is asked to convert one. So it sends the bytes as they are, and is asked about each
 * character once.
 */
public final class StoredText {
    /** Whatever these can store is a character. */
    static final Pattern COMPLETE = Pattern.compile("UTF8|LATIN([124569]|10)|ISO_8859_5|KOI8[RU]|WIN866|WIN1256");

    private final Server server;
    private final String encoding;
    private final Map<String, Optional<String>> characters = new ConcurrentHashMap<>();

    StoredText(Server server, String encoding) {
        this.server = server;
        this.encoding = encoding;
    }

    /** Whether the session's database can store text that the server cannot convert to UTF-8. */
    public static boolean mayBeUndecodable(Session session) {
        return !COMPLETE.matcher(session.encoding()).matches();
    }

    /** The text, or else the bytes as {@link Undecoded}. SQL_ASCII stores anything, and what is UTF-8 counts as text. */
    public String decode(byte[] bytes, int from, int to) {
        return (encoding.equals("SQL_ASCII") ? utf8(bytes, from, to) : convert(bytes, from, to))
                .orElseGet(() -> Undecoded.of(bytes, from, to));
    }

    private static Optional<String> utf8(byte[] bytes, int from, int to) {
        try {
            return Optional.of(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, from, to - from))
                    .toString());
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    private Optional<String> convert(byte[] bytes, int from, int to) {
        StringBuilder text = new StringBuilder(to - from);
        int at = from;
        while (at < to) {
            if (bytes[at] >= 0) {
                text.append((char) bytes[at++]);
                continue;
            }
            int end = Math.min(to, at + width(bytes[at] & 0xff));
            Optional<String> character =
                    characters.computeIfAbsent(HexFormat.of().formatHex(bytes, at, end), this::ask);
            if (character.isEmpty()) {
                return character;
            }
            text.append(character.get());
            at = end;
        }
        return Optional.of(text.toString());
    }

    /** The bytes of a character that is not ASCII, by its first. */
    private int width(int first) {
        if (!encoding.startsWith("EUC_")) {
            return 1;
        }
        return first == 0x8f ? 3 : first == 0x8e && encoding.equals("EUC_TW") ? 4 : 2;
    }

    private Optional<String> ask(String hex) {
        try (Session session = server.session()) {
            return Optional.of(session.one(
                    "SELECT convert_from(decode(?, 'hex'), getdatabaseencoding())", row -> row.getString(1), hex));
        } catch (Failure e) {
            if (Errors.is(e, "22021", "22P05")) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
