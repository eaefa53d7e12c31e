package dev.schemahold.connectors.iceberg.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.row.Row;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int | -2147483648
            long | -9223372036854775808
            long | 999999999999999999
            decimal(5,2) | -0.05
            decimal(5,0) | 12345
            decimal(2,2) | 0.10
            decimal(38,10) | -1234567890123456789012345678.0123456789
            float | 1e+06
            float | 999999
            float | -0
            double | 1e-05
            double | 0.0001
            double | 1.7976931348623157e+308
            double | -Infinity
            date | 0001-01-01
            date | 0044-03-15 BC
            date | 10000-01-01
            time | 23:59:59.999999
            timestamp | 1969-12-31 23:59:59.000001
            timestamptz | 2024-02-29 00:00:00+00
            binary | \\x00ff
            fixed[1] | \\x80
            """)
    void aValueComesBackAsItWasWritten(String name, String text) {
        Type type = Types.fromPrimitiveString(name);

        assertThat(Cells.parse(type, Row.of("before", text), 1)).isEqualTo(Cells.parse(type, text));
        assertThat(Cells.format(type, Cells.parse(type, text))).isEqualTo(text);
    }

    @Test
    void aDecimalGetsItsColumnsScaleAndIsNeverRounded() {
        Type type = Types.DecimalType.of(9, 2);

        assertThat(Stream.of("12", "1200", "1.2", "1.200")
                        .map(text -> Cells.format(type, Cells.parse(type, Row.of(text), 0))))
                .containsExactly("12.00", "1200.00", "1.20", "1.20");
        assertThatThrownBy(() -> Cells.parse(type, Row.of("1.234"), 0)).isInstanceOf(ArithmeticException.class);
    }
}
