package dev.schemahold.connectors.singer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Failure;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One file of a BATCH message's manifest, as lines. It is only read, and what it throws quotes nothing of its contents. */
final class BatchFile implements AutoCloseable {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://");
    private static final Pattern FILE_PREFIX = Pattern.compile("(?i)^file:(//(localhost(?=/))?)?");
    private static final int BUFFER_BYTES = 1 << 16;

    /** No JSON begins with it. */
    private static final int GZIP_FIRST_BYTE = 0x1f;

    private final Message.Batch batch;
    private final Path path;
    private final InputStream in;
    private final Lines lines;

    BatchFile(Message.Batch batch, String url) {
        this.batch = batch;
        path = locate(url, batch.line());
        try {
            // A checksum comes last, and no record of a damaged file may be delivered before it.
            try (InputStream whole = open()) {
                whole.transferTo(OutputStream.nullOutputStream());
            }
            in = open();
        } catch (IOException e) {
            throw unreadable(e);
        }
        lines = new Lines(in);
    }

    /** Taps write a path after {@code file://} with or without percent-encoding, and a relative one too. */
    private static Path locate(String url, long line) {
        Matcher scheme = SCHEME.matcher(url);
        if (scheme.lookingAt() && !scheme.group(1).equalsIgnoreCase("file")) {
            throw Lines.broken(
                    line,
                    "a BATCH file is at " + scheme.group() + ", and only local files are read",
                    "Set the tap's batch_config.storage.root to a file:// directory, or remove its batch_config");
        }
        String name = FILE_PREFIX.matcher(url).replaceFirst("");
        Path file = existing(name, false);
        file = file == null ? existing(name, true) : file;
        if (file == null) {
            throw Lines.broken(
                    line,
                    "the BATCH file " + name + " is missing, or is no regular file",
                    "Give the tap a batch_config.storage.root that this command sees at the same path, and run it again");
        }
        return file;
    }

    /** A device or a pipe is not taken, as it might never end. */
    private static @Nullable Path existing(String name, boolean encoded) {
        try {
            Path file = Path.of(encoded ? URLDecoder.decode(name.replace("+", "%2B"), UTF_8) : name);
            return Files.isRegularFile(file) ? file : null;
        } catch (IllegalArgumentException noPath) {
            return null;
        }
    }

    /** Meltano's SDK compresses its files even when it says that it does not. */
    private InputStream open() throws IOException {
        InputStream file = new BufferedInputStream(Files.newInputStream(path), BUFFER_BYTES);
        try {
            file.mark(1);
            boolean gzip = file.read() == GZIP_FIRST_BYTE || batch.gzip();
            file.reset();
            return gzip ? new GZIPInputStream(file, BUFFER_BYTES) : file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** A record, and the RECORD message that would have carried it. */
    record Entry(Message.Data data, String text) {}

    /** The next record; null after the last. */
    @Nullable
    Entry next() {
        try {
            String text = lines.next();
            while (text != null && text.isBlank()) {
                text = lines.next();
            }
            return text == null
                    ? null
                    : new Entry(
                            MessageReader.record(batch, text, lines.number()), MessageReader.asMessage(batch, text));
        } catch (Failure fault) {
            throw Lines.broken(
                    batch.line(),
                    "in the BATCH file " + path + ", " + fault.problem().happened(),
                    fault.problem().next());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private Failure unreadable(IOException cause) {
        return cause instanceof EOFException || cause instanceof ZipException
                ? Lines.broken(
                        batch.line(),
                        "the BATCH file " + path + " is cut off, damaged or not gzip",
                        "Check that its disk has room, and run the tap again")
                : Lines.broken(
                        batch.line(),
                        "the BATCH file " + path + " cannot be read",
                        "Check that this command's user may read it, and run the tap again");
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
