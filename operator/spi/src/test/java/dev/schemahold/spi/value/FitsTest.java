package dev.schemahold.spi.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitsTest {
    private static final Values TEXT = Values.Characters.UNBOUNDED;
    private static final Values DECIMAL = new Values.Decimal(null, 0, true, true);

    @Test
    void aNulFitsOnlyWhereTheTypeTakesOne() {
        ValueFit fit = between(new Values.Characters(20, false, true), TEXT);
        assertThat(fit.fit("xy")).isEqualTo("xy");
        assertThat(fit.fit("x\0y")).isNull();
    }

    @ParameterizedTest
    @CsvSource({"NaN,", "Infinity,", "1.255,", "1000000,", "1.250,1.250", "-999999.99,-999999.99", "0.000,0.000"})
    void aFixedPointColumnTakesNothingThatItWouldRound(String value, String fitted) {
        assertThat(between(DECIMAL, new Values.Decimal(8, 2, false, false)).fit(value))
                .isEqualTo(fitted);
    }

    @ParameterizedTest
    @CsvSource({"7,7", "-7,-7", "007,", "+7,", "-0,", "' 7',", "1e3,", "7.5,", "'',"})
    void textIsANumberOnlyWhenItSaysNoMoreThanTheNumber(String value, String fitted) {
        assertThat(between(TEXT, Values.Integral.signed(32)).fit(value)).isEqualTo(fitted);
    }

    @ParameterizedTest
    @CsvSource({"2024-02-29,2024-02-29", "2023-02-29,", "0000-00-00,", "2021-06-00,", "today,"})
    void textIsADateOnlyWhenTheDayExists(String value, String fitted) {
        assertThat(between(TEXT, new Values.Temporal(Values.Temporal.Form.DATE, 0))
                        .fit(value))
                .isEqualTo(fitted);
    }

    @Test
    void aLabelThatIsNewerThanItsTypeIsStillMeasured() {
        Values labels = new Values.Enumeration(List.of("red"));
        assertThat(between(labels, new Values.Characters(3, false, false)).fit("blue"))
                .isNull();
        assertThat(between(labels, TEXT)).isSameAs(ValueFit.ALWAYS);
    }

    @Test
    void anArrayFitsWhenEachElementDoes() {
        ValueFit fit = between(
                new Values.ArrayOf(DataType.of(TEXT)),
                new Values.ArrayOf(DataType.of(new Values.Characters(3, false, false))));
        assertThat(fit.fit("[0:2]={\"\\\"\\\\,\",NULL,);(}")).isEqualTo("[0:2]={\"\\\"\\\\,\",NULL,\");(\"}");
        assertThat(fit.fit("{a,\"NULL\"}")).isNull();
    }

    @Test
    void equalKeysHaveOneSpelling() {
        assertThat(Stream.of("100", "100.00").map(value -> Canonical.of(DECIMAL, value)))
                .containsOnly("100");
        assertThat(Stream.of("0", "-0").map(value -> Canonical.of(new Values.Floating(64, true), value)))
                .containsOnly("0");
        assertThat(Canonical.of(DECIMAL, "NaN")).isEqualTo("NaN");
        assertThat(Canonical.of(new Values.Characters(3, true, false), "a  ")).isEqualTo("a");
        assertThat(Canonical.of(TEXT, "a  ")).isEqualTo("a  ");
    }

    private static ValueFit between(Values from, Values to) {
        return Fits.between(DataType.of(from), DataType.of(to));
    }
}
