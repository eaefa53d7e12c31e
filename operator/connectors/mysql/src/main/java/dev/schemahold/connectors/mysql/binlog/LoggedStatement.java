package dev.schemahold.connectors.mysql.binlog;

import java.nio.ByteBuffer;

/**
 * A statement as the log has it. It may hold values, so it is never shown.
 *
 * @param schema the session's database; empty when it had none
 */
public record LoggedStatement(String schema, String text, boolean ansiQuotes, boolean backslashEscapes) {
    private static final long ANSI_QUOTES = 4;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
    private static final int LOAD_HEADER_BYTES = 13;

    public static LoggedStatement of(Event event, Charsets charsets) {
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
        // A setting has no length of its own. The client's character set comes after these few, and before all others.
        boolean known = true;
        while (known && settings.hasRemaining()) {
            switch (Bytes.one(settings)) {
                case 0, 3 -> Bytes.skip(settings, 4);
                case 1 -> mode = settings.getLong();
                case 6 -> Bytes.skip(settings, Bytes.one(settings));
                case 4 -> {
                    encoding = charsets.of((int) Bytes.little(settings, 2));
                    known = false;
                }
                default -> known = false;
            }
        }
        ByteBuffer text = event.type() == Event.Type.COMPRESSED_QUERY ? Bytes.inflated(body) : body;
        return new LoggedStatement(
                schema,
                charsets.decodeLeniently(Bytes.take(text, text.remaining()), encoding),
                (mode & ANSI_QUOTES) != 0,
                (mode & NO_BACKSLASH_ESCAPES) == 0);
    }

    @Override
    public String toString() {
        return "Statement of " + text.length() + " characters";
    }
}
