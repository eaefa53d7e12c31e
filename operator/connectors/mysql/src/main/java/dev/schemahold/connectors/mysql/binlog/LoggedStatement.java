package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.core.Digests;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement as the log has it. It may hold values, so it is never shown.
 *
 * @param schema the session's database; empty when it had none
 * @param databases those of all the tables that it opened, through triggers, views and functions too; null where the log does not say
 */
public record LoggedStatement(
        String schema,
        String text,
        boolean ansiQuotes,
        boolean backslashEscapes,
        @Nullable Set<String> databases) {
    private static final long ANSI_QUOTES = 4;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
    private static final int LOAD_HEADER_BYTES = 13;
    private static final int MOST_DATABASES = 16;
    private static final Pattern XA = Pattern.compile("(?is)\\s*+XA\\s++[a-z]++\\s++(.+)");

    public LoggedStatement(String schema, String text, boolean ansiQuotes, boolean backslashEscapes) {
        this(schema, text, ansiQuotes, backslashEscapes, null);
    }

    public static LoggedStatement of(Event event, Charsets charsets) {
        return Bytes.parsed("a statement", () -> read(event, charsets));
    }

    private static LoggedStatement read(Event event, Charsets charsets) {
        ByteBuffer body = event.body();
        Bytes.skip(body, 8);
        int schemaBytes = Bytes.one(body);
        Bytes.skip(body, 2);
        long settingsBytes = Bytes.little(body, 2);
        Bytes.skip(body, event.type() == Event.Type.LOAD ? LOAD_HEADER_BYTES : 0);
        ByteBuffer settings = Bytes.section(body, settingsBytes);
        String schema = Bytes.text(body, schemaBytes);
        body.get();

        long mode = 0;
        Charsets.Encoding encoding = Charsets.Encoding.BINARY;
        Set<String> databases = null;
        // A setting has no length of its own. Those that are needed come after these few, and before all others.
        boolean known = true;
        while (known && settings.hasRemaining()) {
            switch (Bytes.one(settings)) {
                case 0, 3, 10 -> Bytes.skip(settings, 4);
                case 1 -> mode = settings.getLong();
                case 4 -> {
                    encoding = charsets.of((int) Bytes.little(settings, 2));
                    Bytes.skip(settings, 4);
                }
                case 5, 6 -> Bytes.skip(settings, Bytes.one(settings));
                case 7, 8 -> Bytes.skip(settings, 2);
                case 9 -> Bytes.skip(settings, 8);
                case 11 -> {
                    Bytes.skip(settings, Bytes.one(settings));
                    Bytes.skip(settings, Bytes.one(settings));
                }
                case 12 -> databases = databases(settings);
                default -> known = false;
            }
        }
        ByteBuffer text = event.type() == Event.Type.COMPRESSED_QUERY ? Bytes.inflated(body) : body;
        return new LoggedStatement(
                schema,
                charsets.decodeLeniently(Bytes.take(text, text.remaining()), encoding),
                (mode & ANSI_QUOTES) != 0,
                (mode & NO_BACKSLASH_ESCAPES) == 0,
                databases);
    }

    /** MySQL lists them for its replicas' sake, unless there are too many. MariaDB never does. */
    private static @Nullable Set<String> databases(ByteBuffer settings) {
        int count = Bytes.one(settings);
        if (count > MOST_DATABASES) {
            return null;
        }
        Set<String> names = new HashSet<>();
        for (int i = 0; i < count; i++) {
            int length = 0;
            while (settings.get(settings.position() + length) != 0) {
                length++;
            }
            names.add(Bytes.text(settings, length));
            settings.get();
        }
        return names;
    }

    /** A digest of the id that an XA statement names. The server writes these statements itself, always in one form. */
    public String xid() {
        Matcher xa = XA.matcher(text);
        if (!xa.matches()) {
            throw Dump.damaged("an XA statement names no transaction");
        }
        return Digests.of(16, List.of(xa.group(1).strip()));
    }

    @Override
    public String toString() {
        return "Statement of " + text.length() + " characters";
    }
}
