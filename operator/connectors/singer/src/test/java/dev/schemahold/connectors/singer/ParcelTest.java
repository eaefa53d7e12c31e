package dev.schemahold.connectors.singer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.suite.Tap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ParcelTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void recordsThatDoNotFitInMemoryCannotBeReadFromTheirFile() throws IOException {
        MessageReader reader = new MessageReader(Map.of());
        List<String> lines = (Tap.messages("schema t () ssn:string")
                        + Tap.messages("t {'ssn': '" + "secret ".repeat(1000) + "'}")
                                .repeat(400))
                .lines()
                .toList();
        try (Parcel parcel = new Parcel()) {
            for (int i = 0; i < lines.size(); i++) {
                parcel.add(reader.read(lines.get(i), i + 1), lines.get(i), i + 1, reader);
            }
            parcel.seal(Parcel.Kind.MESSAGES);

            assertThat(openTemporaryFiles()).isNotEmpty().noneMatch(text -> text.contains("secret"));
            List<Message> read = new ArrayList<>();
            parcel.read(read::add);
            assertThat(read).hasSameSizeAs(lines);
            assertThat(((Message.Data) read.get(400)).values().get("ssn").text())
                    .isEqualTo("secret ".repeat(1000));
        }
    }

    private static List<String> openTemporaryFiles() throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            for (Path file : open.toList()) {
                try {
                    if (Files.readSymbolicLink(file).toString().matches(".*/schemahold[0-9]+\\.tmp.*")) {
                        texts.add(new String(Files.readAllBytes(file), UTF_8));
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // Other tests open and close files of their own.
                }
            }
        }
        return texts;
    }
}
