package dev.schemahold.connectors.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** The driver unpacks 70 MB into the temporary directory, and would leave that behind each time that a process is stopped. */
final class UnpackedLibrary {
    private static final Path MAPPED = Path.of("/proc/self/maps");
    private static final Pattern FILE = Pattern.compile("/.*/libduckdb_java[0-9]+\\.so$");

    private UnpackedLibrary() {}

    /** Call it once the driver is loaded. Only Linux says which copy is this process's, and keeps it in memory. */
    static void remove() {
        if (!Files.exists(MAPPED)) {
            return;
        }
        try {
            for (String line : Files.readAllLines(MAPPED, ISO_8859_1)) {
                Matcher file = FILE.matcher(line);
                if (file.find()) {
                    Files.deleteIfExists(Path.of(file.group()));
                }
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(UnpackedLibrary.class)
                    .debug("DuckDB's library stays in the temporary directory", e);
        }
    }
}
