package dev.schemahold.connectors.mysql.binlog;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.mysql.Decoding;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.spi.value.Undecoded;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the log's text into UTF-8 as the server itself would. Java's tables differ from the server's, so the server is asked. */
public final class Charsets implements AutoCloseable {
    private static final Map<String, String> WIDE =
            Map.of("ucs2", "UTF-16BE", "utf16", "UTF-16BE", "utf16le", "UTF-16LE", "utf32", "UTF-32BE");

    private static final Map<String, String> JAPANESE =
            Map.of("cp932", "windows-31j", "ujis", "EUC-JP", "eucjpms", "EUC-JP");

    private final MySqlHost host;
    private final Map<Integer, Encoding> byCollation = new HashMap<>();
    private final Map<String, List<String>> singleByte = new HashMap<>();
    private final Map<String, BitSet> soundBytes = new HashMap<>();
    private @Nullable MySqlSession session;

    /** A character set, and the most bytes that one of its characters takes. */
    public record Encoding(String name, int width) {
        static final Encoding BINARY = new Encoding("binary", 1);

        boolean isUtf8() {
            return name.startsWith("utf8");
        }
    }

    Charsets(MySqlHost host, Map<Integer, Encoding> byCollation) {
        this.host = host;
        this.byCollation.putAll(byCollation);
    }

    public Charsets(MySqlHost host) {
        this.host = host;
        try (MySqlSession listing = host.session()) {
            String collations = listing.isMariaDb() ? "collation_character_set_applicability" : "collations";
            listing.query(
                            "SELECT c.id, s.character_set_name, s.maxlen FROM information_schema." + collations
                                    + " c JOIN information_schema.character_sets s USING (character_set_name)",
                            row -> Map.entry(row.getInt(1), new Encoding(row.getString(2), row.getInt(3))))
                    .forEach(entry -> byCollation.put(entry.getKey(), entry.getValue()));
        }
    }

    Encoding of(int collation) {
        Encoding encoding = byCollation.get(collation);
        if (encoding == null) {
            throw new Failure(
                    Reason.INTERNAL_ERROR,
                    "The source's log names the collation " + collation + ", which its catalog lacks",
                    Problem.REPORT);
        }
        return encoding;
    }

    /** Adds a column's value as a snapshot would give it. The server is asked about any that is not plainly text. */
    void add(byte[] bytes, Encoding encoding, RowBuilder row) {
        String name = encoding.name();
        if (encoding.width() == 1) {
            BitSet sound = soundBytes.computeIfAbsent(name, this::soundBytes);
            boolean text = IntStream.range(0, bytes.length).allMatch(i -> sound.get(Byte.toUnsignedInt(bytes[i])));
            row.add(text ? decode(bytes, encoding) : Undecoded.of(bytes, 0, bytes.length));
            return;
        }
        String text = WIDE.containsKey(name) || isPlain(bytes) ? decode(bytes, encoding) : null;
        // Java reads two halves of a surrogate pair as one character, where only UTF-16 does so for the server.
        if (text != null
                && text.chars()
                        .noneMatch(
                                c -> c >= '\uFFFD' || (Character.isSurrogate((char) c) && !name.startsWith("utf16")))) {
            row.add(text);
        } else {
            Decoding.addSelected(
                    session().one("SELECT " + Decoding.select(stored(bytes, name), name), result -> result.getBytes(1)),
                    row);
        }
    }

    private static String stored(byte[] bytes, String charset) {
        return "CONVERT(x'" + HexFormat.of().formatHex(bytes) + "' USING " + charset + ")";
    }

    private static boolean isPlain(byte[] bytes) {
        return IntStream.range(0, bytes.length).allMatch(i -> bytes[i] >= 0 && bytes[i] != '\\' && bytes[i] != '~');
    }

    /** The bytes that are characters, in a character set that has one for each. */
    private BitSet soundBytes(String charset) {
        String each = IntStream.range(0, 256)
                .mapToObj(i -> Decoding.select(stored(new byte[] {(byte) i}, charset), charset))
                .collect(joining(", "));
        return session().one("SELECT " + each, row -> {
            BitSet sound = new BitSet();
            for (int i = 0; i < 256; i++) {
                byte[] selected = row.getBytes(i + 1);
                sound.set(
                        i,
                        selected != null
                                && Arrays.equals(
                                        selected,
                                        decode(new byte[] {(byte) i}, new Encoding(charset, 1))
                                                .getBytes(StandardCharsets.UTF_8))
                                && (i == '?' || selected[0] != '?'));
            }
            return sound;
        });
    }

    /** For names and labels, which have a {@code ?} for whatever is no character. */
    String decode(byte[] bytes, Encoding encoding) {
        String name = encoding.name();
        if (encoding.isUtf8() || encoding.equals(Encoding.BINARY)) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
        if (WIDE.containsKey(name)) {
            return name.equals("utf32") ? codePoints(bytes) : new String(bytes, Charset.forName(WIDE.get(name)));
        }
        if (encoding.width() == 1) {
            List<String> characters = singleByte.computeIfAbsent(name, this::characters);
            StringBuilder text = new StringBuilder(bytes.length);
            for (byte next : bytes) {
                text.append(characters.get(Byte.toUnsignedInt(next)));
            }
            return text.toString();
        }
        return isPlain(bytes) ? new String(bytes, StandardCharsets.US_ASCII) : ask(stored(bytes, name));
    }

    /** A statement may have bytes in a string that are no text in any character set. Its names are all that is needed of it. */
    String decodeLeniently(byte[] bytes, Encoding encoding) {
        String name = encoding.name();
        if (encoding.width() == 1 || encoding.isUtf8()) {
            return decode(bytes, encoding);
        }
        String java = JAPANESE.getOrDefault(name, name);
        return new String(bytes, Charset.isSupported(java) ? Charset.forName(java) : StandardCharsets.ISO_8859_1);
    }

    /** The text of an expression, by the server. */
    String ask(String expression) {
        return session()
                .one(
                        "SELECT CAST(CONVERT(" + expression + " USING utf8mb4) AS BINARY)",
                        row -> new String(row.getBytes(1), StandardCharsets.UTF_8));
    }

    private MySqlSession session() {
        if (session == null) {
            session = host.ownSession();
        }
        return session;
    }

    /** Java's own decoder would take a first character U+FEFF for a byte order mark. */
    private static String codePoints(byte[] bytes) {
        int[] points = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().get(points);
        return new String(points, 0, points.length);
    }

    private List<String> characters(String charset) {
        String every = IntStream.range(0, 256)
                .mapToObj(i -> HexFormat.of().toHexDigits((byte) i))
                .collect(joining());
        // MySQL checks that ASCII has no high bytes, as no column of it does.
        String text = charset.equals("ascii")
                ? new String(HexFormat.of().parseHex(every.substring(0, 256)), StandardCharsets.US_ASCII)
                        + "?".repeat(128)
                : ask("CONVERT(x'" + every + "' USING " + charset + ")");
        return text.codePoints().mapToObj(Character::toString).toList();
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
    }
}
