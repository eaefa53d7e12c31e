package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.schemahold.engine.state.format.FlowForms;
import dev.schemahold.engine.state.format.HoldForms;
import dev.schemahold.engine.state.format.ParkedForms;
import dev.schemahold.engine.state.format.TableForms;
import dev.schemahold.spi.format.StoredForm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads every JSON document in the fixtures of each format and writes it back, with no server. */
class FixtureDocumentsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern INSERT =
            Pattern.compile("INSERT INTO `?_schemahold`?\\.`?(\\w+)`? VALUES \\((.*)\\);");
    private static final Pattern LAST_BYTES = Pattern.compile("(?:x'|'\\\\x)(\\p{XDigit}+)'$");
    private static final Map<String, StoredForm<?>> FORMS = Map.of(
            "flows", FlowForms.FLOW_STATE,
            "statuses", FlowForms.STATUS,
            "orders", FlowForms.SYNC_REQUEST,
            "sources", TableForms.TRACKED,
            "tables", TableForms.TABLE_STATE,
            "intents", TableForms.INTENT,
            "requests", HoldForms.REQUEST,
            "history", HoldForms.HISTORY_ENTRY);

    static List<Path> fixtures() throws IOException {
        try (Stream<Path> files = Files.walk(FormatScenes.FORMATS)) {
            return files.filter(file -> file.toString().endsWith(".sql")).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void nothingThatWasStoredIsLostOrChanged(Path fixture) throws IOException {
        Set<String> tables = new HashSet<>();
        for (String line : Files.readAllLines(fixture)) {
            Matcher insert = INSERT.matcher(line);
            if (!insert.matches()) {
                continue;
            }
            String table = insert.group(1);
            String cells = insert.group(2);
            Matcher hex = LAST_BYTES.matcher(cells);
            String bytes = hex.find() ? new String(HexFormat.of().parseHex(hex.group(1)), StandardCharsets.UTF_8) : "";
            if (FORMS.containsKey(table)) {
                String quoted = cells.substring(cells.indexOf("'{") + 1, cells.length() - 1);
                check(
                        FORMS.get(table),
                        line.contains("`_schemahold`")
                                ? quoted.replaceAll("\\\\(.)", "$1")
                                : quoted.replace("''", "'"));
            } else if (table.equals("spool") && bytes.startsWith("N")) {
                check(TableForms.SCHEMA_ENTRY, bytes.substring(1));
            } else if (table.equals("held_values") && cells.contains(", -1, ")) {
                check(ParkedForms.SINK_ONLY, bytes);
            } else {
                continue;
            }
            tables.add(table);
        }
        assertThat(tables).contains("flows", "statuses", "sources", "tables", "history", "spool");
    }

    private static <T> void check(StoredForm<T> form, String stored) throws IOException {
        assertKept(JSON.readTree(stored), JSON.readTree(form.write(form.read(stored))));
    }

    /** A later format may add members. */
    private static void assertKept(JsonNode stored, JsonNode written) {
        if (stored.isObject()) {
            stored.forEachEntry((name, member) -> assertKept(member, written.path(name)));
        } else if (stored.isArray()) {
            assertThat(written).hasSameSizeAs(stored);
            IntStream.range(0, stored.size()).forEach(i -> assertKept(stored.get(i), written.get(i)));
        } else {
            assertThat(written).isEqualTo(stored);
        }
    }
}
