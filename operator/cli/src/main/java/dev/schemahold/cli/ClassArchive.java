package dev.schemahold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/** Saves the loaded classes where the launcher asks, so that the command starts sooner next time. */
final class ClassArchive {
    private ClassArchive() {}

    /** Replaces the command's earlier archives. A failure costs only the next start's speed. */
    static void save() {
        String asked = System.getProperty("schemahold.classes", "");
        if (asked.isEmpty()) {
            return;
        }
        Path archive = Path.of(asked);
        Path draft = Path.of(asked + "." + ProcessHandle.current().pid());
        String command = String.valueOf(archive.getFileName()).replaceFirst("\\..*", "");
        try (DirectoryStream<Path> earlier =
                Files.newDirectoryStream(requireNonNull(archive.getParent()), command + ".*")) {
            for (Path file : earlier) {
                Files.deleteIfExists(file);
            }
            // Java announces the file on standard output, which is the command's.
            System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmCds",
                            new Object[] {new String[] {"dynamic_dump", "\"" + draft + "\""}},
                            new String[] {String[].class.getName()});
            Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | JMException | RuntimeException e) {
            LoggerFactory.getLogger(ClassArchive.class).debug("Could not save {}", archive, e);
        }
    }
}
