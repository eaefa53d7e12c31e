package dev.schemahold.connectors.postgres.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.TableName;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1; DROP TABLE t",
                "1;",
                "true) OR (true",
                "(1",
                "'open",
                "\"open",
                "$$open",
                "$a$ x $b$",
                "1 /* open",
                "1 /* a /* b */ ",
                "",
                "-- nothing",
                "E'\\'",
                "'\\'; x; --'",
                "E'a'\n'\\'; --'",
                "1e'\\''; --'",
                "a$$; x; $$",
                "1 -- c\r; x",
                "'a\0'"
            })
    void whatCouldEndItsStatementIsRefused(String sql) {
        assertThatThrownBy(() -> SqlText.expression(sql))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("Write one expression or query");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a = ';' OR \"b;)\" = 'it''s)'",
                "$x$ ; $$ ) $x$",
                "E'\\'; )'",
                "'\\'",
                "j ? 'k' AND a[1] > 1e3",
                "'-- /*'",
                "größe > 0"
            })
    void stringsAndNamesMayHaveAnything(String sql) {
        assertThat(SqlText.expression(sql)).isEqualTo(sql);
    }

    @Test
    void aCommentBecomesASpace() {
        assertThat(SqlText.expression("a -/* ; /* ) */ */- b -- );")).isEqualTo("a - - b");
    }

    @Test
    void onlyNamesAreRelocated() {
        Map<TableName, TableName> names = Map.of(
                new TableName("public", "t"), new TableName("copy", "orders"),
                new TableName("public", "A b"), new TableName("copy", "A b"));

        assertThat(SqlText.relocated(
                        "SELECT t.a, 'public.t'::text, nextval('public.\"A b\"'::regclass), x::public.\"A b\" FROM (public.t JOIN public.t u ON true), public.tt",
                        names))
                .isEqualTo("SELECT t.a, 'public.t'::text, nextval('\"copy\".\"A b\"'::regclass), x::\"copy\".\"A b\""
                        + " FROM (\"copy\".\"orders\" \"t\" JOIN \"copy\".\"orders\" u ON true), public.tt");
    }

    @Test
    void bothSpellingsOfAListOfVarcharsCompareEqual() {
        String first = "((k)::text = ANY ((ARRAY['x'::character varying, 'it''s])'::character varying])::text[]))";
        String restored =
                "((k)::text = ANY (ARRAY[('x'::character varying)::text, ('it''s])'::character varying)::text]))";

        assertThat(SqlText.comparable(first))
                .isEqualTo(SqlText.comparable(restored))
                .isNotEqualTo(SqlText.comparable(first.replace("'x'", "'y'")));
        assertThat(SqlText.stable(restored)).isEqualTo(restored);
    }
}
