package dev.schemahold.core.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WideningTest {
    private static final Map<String, Values> TYPES = Map.ofEntries(
            Map.entry("int16", Values.Integral.signed(16)),
            Map.entry("int32", Values.Integral.signed(32)),
            Map.entry("uint32", new Values.Integral(BigInteger.ZERO, BigInteger.valueOf(4294967295L))),
            Map.entry("int64", Values.Integral.signed(64)),
            Map.entry("decimal(10,0)", new Values.Decimal(10, 0, true, false)),
            Map.entry("decimal(12,2)", new Values.Decimal(12, 2, true, false)),
            Map.entry("decimal(8,-2)", new Values.Decimal(8, -2, true, false)),
            Map.entry("finite(12,2)", new Values.Decimal(12, 2, false, false)),
            Map.entry("decimal", new Values.Decimal(null, 0, true, true)),
            Map.entry("float32", new Values.Floating(32, true)),
            Map.entry("float64", new Values.Floating(64, true)),
            Map.entry("char(3)", new Values.Characters(3, true, false)),
            Map.entry("varchar(3)", new Values.Characters(3, false, false)),
            Map.entry("text", Values.Characters.UNBOUNDED),
            Map.entry("text+nul", new Values.Characters(null, false, true)),
            Map.entry("red", new Values.Enumeration(List.of("red"))),
            Map.entry("red,blue", new Values.Enumeration(List.of("red", "blue"))),
            Map.entry("bit(3)", new Values.Bits(3, false)),
            Map.entry("bit(4)", new Values.Bits(4, false)),
            Map.entry("varbit(3)", new Values.Bits(3, true)),
            Map.entry("date", new Values.Temporal(Values.Temporal.Form.DATE, 0)),
            Map.entry("timestamp(0)", new Values.Temporal(Values.Temporal.Form.TIMESTAMP, 0)),
            Map.entry("timestamp(6)", new Values.Temporal(Values.Temporal.Form.TIMESTAMP, 6)),
            Map.entry("instant", new Values.Temporal(Values.Temporal.Form.INSTANT, 6)),
            Map.entry("days", new Values.Interval("day", 0)),
            Map.entry("span", new Values.Interval("", 6)),
            Map.entry("int16[]", new Values.ArrayOf(DataType.of(Values.Integral.signed(16)))),
            Map.entry("int32[]", new Values.ArrayOf(DataType.of(Values.Integral.signed(32)))),
            Map.entry("bool", new Values.Bool()),
            Map.entry("bytes", new Values.Bytes()),
            Map.entry("json", new Values.Named("json")),
            Map.entry("jsonb", new Values.Named("jsonb")));

    /** Each type, and then every other that contains it. */
    private static final String WIDENINGS = """
            int16 int32 int64 decimal(10,0) decimal(12,2) finite(12,2) decimal float32 float64
            int32 int64 decimal(10,0) decimal(12,2) finite(12,2) decimal float64
            uint32 int64 decimal(10,0) decimal(12,2) finite(12,2) decimal float64
            int64 decimal
            decimal(10,0) decimal(12,2) decimal
            decimal(12,2) decimal
            decimal(8,-2) decimal(10,0) decimal(12,2) decimal
            finite(12,2) decimal(12,2) decimal
            float32 float64
            char(3) varchar(3) text text+nul
            varchar(3) text text+nul
            text text+nul
            red red,blue char(3) varchar(3) text text+nul
            red,blue text text+nul
            bit(3) varbit(3)
            timestamp(0) timestamp(6)
            days span
            int16[] int32[]
            """;

    @Test
    void exactlyTheListedPairsWiden() {
        List<String> listed = WIDENINGS
                .lines()
                .map(line -> List.of(line.split(" ")))
                .flatMap(names -> names.stream().skip(1).map(wide -> names.get(0) + " to " + wide))
                .toList();
        List<String> found = new ArrayList<>();
        TYPES.forEach((narrowName, narrow) -> TYPES.forEach((wideName, wide) -> {
            if (!narrow.equals(wide) && Widening.covers(DataType.of(wide), DataType.of(narrow))) {
                found.add(narrowName + " to " + wideName);
            }
        }));

        assertThat(found).containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void everyTypeContainsItself() {
        assertThat(TYPES.values()).map(DataType::of).allMatch(type -> Widening.covers(type, type));
    }
}
