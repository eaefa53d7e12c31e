package dev.schemahold.connectors.mysql.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.TableName;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1; DROP TABLE t",
                "1) OR (1",
                "(1",
                "'open",
                "'\\'",
                "\"open",
                "`open",
                "1 /* open",
                "1 /*! ; x */",
                "1 /*M! x */",
                "1 --;x",
                "# nothing",
                "'\\\\'; x"
            })
    void whatCouldEndItsStatementIsRefused(String sql) {
        assertThatThrownBy(() -> Tokens.expression(sql))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("Write one expression or query");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a = ';' OR `b;)` = \"it's)\"", "'\\'; )'", "1--1", "'# /*'"})
    void stringsAndNamesMayHaveAnything(String sql) {
        assertThat(Tokens.expression(sql)).isEqualTo(sql);
    }

    @Test
    void aCommentBecomesASpace() {
        assertThat(Tokens.expression("a /* ; */+ b # );\n-- ;")).isEqualTo("a  + b");
    }

    @Test
    void onlyNamesAreRelocated() {
        assertThat(Tokens.relocated(
                        "select `a`.`t`.`c`, '`a`.`t`' from `a`.`t`",
                        Map.of(new TableName("a", "t"), new TableName("b", "u"))))
                .isEqualTo("select `b`.`u`.`c`, '`a`.`t`' from `b`.`u`");
    }
}
