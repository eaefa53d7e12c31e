package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherTest {
    @TempDir
    private Path cache;

    private String version(String options) {
        var result = Checkout.schemahold("--version")
                .withEnvironment("XDG_CACHE_HOME", cache.toString())
                .withEnvironment("SCHEMAHOLD_JAVA_OPTS", options)
                .run()
                .orThrow();
        assertThat(result.stderr()).isEmpty();
        return result.stdout();
    }

    private List<Path> saved() throws IOException {
        try (Stream<Path> files = Files.walk(cache)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void savedClassesChangeNoOutputEvenWhenTheyAreDamaged() throws IOException {
        String first = version("");
        assertThat(first).matches("schemahold \\S+\\s*");
        assertThat(saved()).hasSize(1);
        assertThat(version("")).isEqualTo(first);

        Path archive = saved().get(0);
        Files.delete(archive);
        Files.writeString(archive, "cut short");
        assertThat(version("")).isEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xshare:off", "-XX:+UseG1GC -Xmx48m"})
    void theUsersOptionsWinOverItsOwn(String options) {
        assertThat(version(options)).startsWith("schemahold ");
    }
}
