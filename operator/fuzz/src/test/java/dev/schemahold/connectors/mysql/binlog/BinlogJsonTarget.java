package dev.schemahold.connectors.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.schemahold.fuzz.FuzzTarget;
import dev.schemahold.fuzz.Refusals;

/** One value in MySQL's binary JSON. Whatever text it gives must be JSON. */
public final class BinlogJsonTarget implements FuzzTarget {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public boolean accepts(byte[] input) throws Exception {
        return Refusals.passes(() -> {
            String text = Bytes.parsed("a row", () -> JsonText.of(input));
            assertThat(JSON.readTree(text).isMissingNode()).isFalse();
        });
    }
}
