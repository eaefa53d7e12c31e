package dev.schemahold.connectors.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class UnpackedLibraryTest {
    @AutoClose
    private final Bench bench = new Bench();

    @Test
    @EnabledOnOs(OS.LINUX)
    void aProcessThatIsKilledLeavesNoLibraryBehind() throws IOException {
        bench.end.execute("CREATE TABLE t (id int PRIMARY KEY)");
        assertThat(bench.target(1, "id").columns()).hasSize(1);

        assertThat(Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1))
                .filteredOn(line -> line.contains("libduckdb_java"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("(deleted)"));
    }
}
