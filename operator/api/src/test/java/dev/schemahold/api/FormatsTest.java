package dev.schemahold.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FormatsTest {
    @Property(seed = "1")
    void aDurationIsTheSumOfItsParts(@ForAll Random random) {
        List<Map.Entry<String, Long>> units = List.of(
                Map.entry("ms", 1L),
                Map.entry("s", 1000L),
                Map.entry("m", 60_000L),
                Map.entry("h", 3_600_000L),
                Map.entry("d", 86_400_000L));
        StringBuilder text = new StringBuilder();
        long millis = 0;
        for (int part = random.nextInt(5); part >= 0; part--) {
            Map.Entry<String, Long> unit = units.get(random.nextInt(units.size()));
            int count = random.nextInt(100_000);
            text.append(count).append(unit.getKey());
            millis += count * unit.getValue();
        }
        assertThat(text).matches(Formats.DURATION);
        assertThat(Formats.duration(text.toString())).hasMillis(millis);
    }
}
