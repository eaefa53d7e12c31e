package dev.schemahold.connectors.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.row.Row;
import dev.schemahold.testkit.suite.Noise;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CopyTextTest {
    @Property(seed = "1")
    void aLineReadsBackAsItsCells(@ForAll Random random) {
        List<String> cells = Stream.generate(() -> random.nextInt(5) == 0
                        ? null
                        : Noise.awkward(random) + Noise.oneOf(random, List.of("", "\b", "\f", "\013")))
                .limit(1 + random.nextInt(9))
                .toList();
        String line = cells.stream()
                .map(cell -> cell == null
                        ? "\\N"
                        : cell.replace("\\", "\\\\")
                                .replace("\t", "\\t")
                                .replace("\n", "\\n")
                                .replace("\r", "\\r")
                                .replace("\b", "\\b")
                                .replace("\f", "\\f")
                                .replace("\013", "\\v"))
                .collect(joining("\t", "", "\n"));

        Row row = CopyText.read(line.getBytes(UTF_8), cells.size());

        assertThat(IntStream.range(0, row.size()).mapToObj(cell -> row.isNull(cell) ? null : row.required(cell)))
                .isEqualTo(cells);
    }
}
