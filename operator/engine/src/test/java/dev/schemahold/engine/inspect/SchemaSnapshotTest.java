package dev.schemahold.engine.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaSnapshotTest {
    private static final DataType INTEGER = new DataType("postgres", "integer", Values.Integral.signed(32));

    private static SourceTable table(String id, String name, String... columns) {
        List<SourceColumn> all = IntStream.range(0, columns.length)
                .filter(i -> !columns[i].isEmpty())
                .mapToObj(i -> new SourceColumn(i + 1, columns[i], INTEGER, true))
                .toList();
        return new SourceTable(id, new TableName("shop", name), all, List.of(1), "");
    }

    @Test
    void aSnapshotReadsBackAsAnEditorMaySaveIt() {
        List<SourceTable> tables = List.of(table("1", "orders", "id", "é\""));

        assertThat(SchemaSnapshot.read("\uFEFF" + SchemaSnapshot.write(tables).replace("\n", "\r\n")))
                .isEqualTo(tables);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{}",
                "[]",
                "kind: Pipeline",
                "{\"format\": 1, \"tables\": [{}]}",
                "{\"format\": 1, \"tables\": null}"
            })
    void anythingElseIsRefusedWithTheCommandThatMakesOne(String text) {
        assertThatThrownBy(() -> SchemaSnapshot.read(text))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("schemahold discover");
    }

    @Test
    void tablesOfAnotherDatabaseAreMatchedByNameAndARenameIsStillSeen() {
        assertThat(SnapshotIds.align(List.of(table("1", "t", "id", "a")), List.of(table("7", "t", "id", "b"))))
                .containsExactly(table("1", "t", "id", "b"));
    }

    @Test
    void columnsAreMatchedByNameWhereTheTwoDatabasesNumberThemDifferently() {
        SourceTable earlier = table("1", "t", "id", "", "a");

        assertThat(SnapshotIds.align(List.of(earlier), List.of(table("7", "t", "id", "a"))))
                .containsExactly(earlier);
    }
}
