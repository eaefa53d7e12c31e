package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RebuildTest {
    /** Each row has the steps, the SQL, the columns that go, and the user's own columns that are emptied. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        gap                                             | -                                         |   |
        retype n text                                   | truncate; retype n text                   |   |
        drop s; plan                                    | truncate; drop s                          | s |
        exclude=s                                       | truncate; drop s                          | s |
        policy=version; retype n text; plan             | truncate; drop n; rename n__v2 n          | n |
        policy=block; add c int; rename n m; plan       | truncate; rename n m; add c int           |   |
        policy=ignore; add c int; plan                  | -                                         |   |
        key n                                           | truncate; key n; optional id              |   |
        rename-table u                                  | truncate; rename-table u                  |   |
        sink drop-table                                 | create id n s key id                      |   |
        sink add note text; retype n bigint             | retype n bigint                           |   |
        sink add note text; retype n text               | truncate; retype n text                   |   | note
        sink add note text; key none; plan; apply       | -                                         |   | note
        deletes=soft; plan; drop s                      | drop s                                    | s |
        """)
    void givesTheTableTheSourcesShapeAndSaysWhatGoes(String steps, String sql, String removed, String emptied) {
        Scene scene = Scene.created("").then(steps);

        Rebuild rebuild = scene.rebuild();

        assertThat(scene.outcome()).isEqualTo(sql);
        assertThat(String.join(" ", rebuild.removed())).isEqualTo(requireNonNullElse(removed, ""));
        assertThat(String.join(" ", rebuild.emptied())).isEqualTo(requireNonNullElse(emptied, ""));
        assertThat(scene.then("plan").outcome()).isEqualTo("-");
    }

    @Test
    void aFullTableThatCannotBeResyncedSaysWhatElseToDo() {
        Scene scene = Scene.created("mode=schemaOnly");
        IntStream.rangeClosed(4, FakeDialect.MOST_COLUMNS)
                .forEach(i -> scene.then("add c int; plan; drop c; plan; apply"));

        assertThat(scene.then("policy=block; add x int; plan")
                        .findings()
                        .get(0)
                        .message()
                        .next())
                .contains("excludeColumns", "have it created again");
        assertThat(scene.then("exclude=x; plan").findings()).isEmpty();
    }

    @Test
    void makesTheTableAgainWhenDroppedColumnsHaveUsedItUp() {
        Scene scene = Scene.created("droppedColumns=drop");
        IntStream.rangeClosed(4, FakeDialect.MOST_COLUMNS)
                .forEach(i -> scene.then("add c int; plan; drop c; plan; wait 4; plan"));

        assertThat(scene.then("add x int; plan").outcome()).isEqualTo("Column ColumnAdded; park all x");
        assertThat(scene.then("resync").outcome()).isEqualTo("drop-table; create id n s x key id");
    }
}
