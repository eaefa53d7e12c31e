package dev.schemahold.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.TypeChanges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PolicyTest {
    private static final Map<String, Difference> ROWS = Map.ofEntries(
            Map.entry("Enum, domain or composite redefined", Difference.TYPE_REDEFINED),
            Map.entry("New table matches a pattern", Difference.LATER_TABLE),
            Map.entry("Column added", Difference.COLUMN_ADDED),
            Map.entry("Column renamed", Difference.COLUMN_RENAMED),
            Map.entry("Column dropped", Difference.COLUMN_DROPPED),
            Map.entry("Type widened", Difference.TYPE_WIDENED),
            Map.entry("Type narrowed", Difference.TYPE_NARROWED),
            Map.entry("Any other type change", Difference.TYPE_CHANGED),
            Map.entry("Table dropped", Difference.TABLE_DROPPED),
            Map.entry("Table renamed", Difference.TABLE_RENAMED),
            Map.entry("Key changed; table replaced", Difference.TABLE_IDENTITY));
    private static final Map<Response, Set<String>> WORDS = Map.of(
            Response.CARRY,
                    Set.of(
                            "create",
                            "add",
                            "rename",
                            "alter",
                            "`droppedColumns`",
                            "`droppedTables`",
                            "`renamedTables`"),
            Response.VERSION, Set.of("new version"),
            Response.KEEP,
                    Set.of(
                            "leave out",
                            "keep the old name",
                            "column stays",
                            "`droppedTables`, but never drop",
                            "keep the wider type"),
            Response.HOLD_CHANGE, Set.of("hold DDL"),
            Response.HOLD_MISFITS, Set.of("hold values"),
            Response.HOLD_FIRST_MISFIT, Set.of("hold values if needed"),
            Response.HOLD_COLUMN, Set.of("hold column"),
            Response.HOLD_TABLE, Set.of("hold table"));

    @Test
    void theManualsChangeTableIsThePolicy() throws IOException {
        List<List<String>> table = Files.readAllLines(Path.of("../../docs/concepts/policies.md")).stream()
                .dropWhile(line -> !line.startsWith("| Change at the source"))
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> Arrays.stream(line.substring(1).split("\\|"))
                        .map(String::strip)
                        .toList())
                .toList();
        Set<List<Object>> covered = new HashSet<>();

        for (List<String> row : table.subList(2, table.size())) {
            String[] name = row.get(0).split(", `typeChanges: ");
            for (TypeChanges typeChanges : TypeChanges.values()) {
                if (name.length > 1 && !name[1].startsWith(Spelling.lowerCamel(typeChanges))) {
                    continue;
                }
                for (SchemaPolicy policy : SchemaPolicy.values()) {
                    String cell = row.get(table.get(0).indexOf("`" + Spelling.lowerCamel(policy) + "`"));
                    assertThat(WORDS.get(Policy.decide(policy, typeChanges, ROWS.get(name[0]))))
                            .as("%s under %s", row.get(0), policy)
                            .contains(cell);
                    covered.add(List.of(ROWS.get(name[0]), typeChanges, policy));
                }
            }
        }

        assertThat(covered)
                .hasSize(Difference.values().length * TypeChanges.values().length * SchemaPolicy.values().length);
    }
}
