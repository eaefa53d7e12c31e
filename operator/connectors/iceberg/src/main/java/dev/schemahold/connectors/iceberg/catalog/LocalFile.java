package dev.schemahold.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** A file of a warehouse on a local disk. Unlike the library's own, it is durable once it is closed, and keeps its URL. */
final class LocalFile implements InputFile, OutputFile {

    static final String SCHEME = "file://";

    private final String location;
    private final Path path;

    LocalFile(String location, Path path) {
        this.location = location;
        this.path = path;
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public long getLength() {
        return path.toFile().length();
    }

    @Override
    public boolean exists() {
        return Files.exists(path);
    }

    @Override
    public SeekableInputStream newStream() {
        return org.apache.iceberg.Files.localInput(path.toFile()).newStream();
    }

    @Override
    public InputFile toInputFile() {
        return this;
    }

    @Override
    public PositionOutputStream create() {
        return open(StandardOpenOption.CREATE_NEW);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        return open(StandardOpenOption.CREATE);
    }

    private PositionOutputStream open(StandardOpenOption creation) {
        try {
            createDirectory(requireNonNull(path.getParent()));
            return new Durable(
                    FileChannel.open(path, creation, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void createDirectory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            createDirectory(requireNonNull(directory.getParent()));
            Files.createDirectories(directory);
            forceEntry(directory);
        }
    }

    private static void forceEntry(Path file) throws IOException {
        try (FileChannel directory = FileChannel.open(requireNonNull(file.getParent()))) {
            directory.force(true);
        }
    }

    private final class Durable extends PositionOutputStream {
        private final FileChannel channel;
        private final OutputStream out;
        private long position;

        Durable(FileChannel channel) {
            this.channel = channel;
            out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (channel.isOpen()) {
                try (channel) {
                    out.flush();
                    channel.force(true);
                }
                forceEntry(path);
            }
        }
    }
}
