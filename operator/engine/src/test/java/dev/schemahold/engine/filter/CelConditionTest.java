package dev.schemahold.engine.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.Where;
import dev.schemahold.core.type.Oversized;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CelConditionTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            row.c == decimal('0.1');                         DECIMAL;   0.1000;                      true
            row.c == decimal('0.1');                         DECIMAL;   0.1000000000000000000000001; false
            row.c > 9007199254740992;                        DECIMAL;   9007199254740992.1;          true
            100 <= row.c && row.c in [decimal(100)];         DECIMAL;   100.00;                      true
            row.c < 1 || row.c > 1 || !(row.c >= 1);         DECIMAL;   1.0;                         false
            row.c > 0;                                       DECIMAL;   NaN;                         none
            row.c > 0;                                       INT;       ;                            none
            row.c != null && row.c > 0;                      INT;       ;                            false
            row.c != 1;                                      INT;       ;                            true
            row.c + 1 > 0;                                   INT;       9223372036854775807;         none
            row.c;                                           BOOL;      ;                            none
            !row.c;                                          BOOL;      f;                           true
            row.c > 1;                                       DOUBLE;    Infinity;                    true
            row.c >= 0 && row.c == 0.0 && row.c in [0.0];    DOUBLE;    -0;                          true
            row.c > 1;                                       DOUBLE;    NaN;                         none
            row.c > 1.0;                                     DOUBLE;    NaN;                         none
            row.c.matches('^([a-z]{1,63}-){1,8}z$');         STRING;    a-b-z;                       true
            row.c == 'a';                                    PADDED;    "a  ";                       true
            row.c == 'a';                                    STRING;    "a  ";                       false
            row.`unit price` == 'row.other';                 STRING;    row.other;                   true
            row.c == timestamp('2020-01-02T00:00:00Z');      TIMESTAMP; 2020-01-02;                  true
            row.c > timestamp('2020-01-02T03:04:05Z');       TIMESTAMP; 2020-01-02 03:04:05.000001+00; true
            row.c > timestamp('2020-01-02T03:04:05Z');       TIMESTAMP; infinity;                    none
            row.c > timestamp('2020-01-02T03:04:05Z');       TIMESTAMP; 2021-01-01 BC;               none
            decimal(row.c) > decimal(1);                     STRING;    100e2147483647;              none
            row.c != null;                                   OPAQUE;    {};                          true
            """)
    void aValueIsJudgedExactlyOrNotAtAll(String where, CellKind kind, @Nullable String value, String answer) {
        assertThat(CelCondition.of(new Where(where), List.of(kind))
                        .test(column -> value)
                        .map(String::valueOf)
                        .orElse("none"))
                .isEqualTo(answer);
    }

    @Test
    void aValueThatWasTooLargeToReadHasNoAnswer() {
        assertThat(CelCondition.of(new Where("row.c != 'a'"), List.of(CellKind.STRING))
                        .test(column -> Oversized.of(1 << 30)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            row.c > 9.99;       DECIMAL; decimal('9.99')
            row.c == 1;         DECIMAL; decimal('9.99')
            row.c in [1, 2.5];  DECIMAL; no one type
            row.c == '1';       INT;     (int, string)
            row.c == '{}';      OPAQUE;  the type of row.c
            """)
    void aConditionThatDoesNotSuitItsColumnIsRefused(String where, CellKind kind, String why) {
        assertThatThrownBy(() -> CelCondition.of(new Where(where), List.of(kind)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            region == 'eu';                 Name a column as in row.region
            row.region = 'eu';              at character 12
            size(row.region);               expected type 'bool'
            row.at > timestamp('2020');     timestamp
            row.n > decimal('1,5');         '1,5' is not a decimal
            row.v.matches('((a{1000}){1000}){1000}'); repeat too much
            matches(row.v, row.w);          one quoted text
            row.v.matches('(');             Regex
            """)
    void whatIsWrongOnAnyTableIsFoundWithNone(String where, String why) {
        assertThatThrownBy(() -> CelCondition.check(new Where(where)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(why);
    }
}
