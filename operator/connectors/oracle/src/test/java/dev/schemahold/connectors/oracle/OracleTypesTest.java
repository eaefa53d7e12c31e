package dev.schemahold.connectors.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.connectors.jdbcsource.Fakes;
import dev.schemahold.connectors.jdbcsource.Sample;
import dev.schemahold.connectors.jdbcsource.value.Codec;
import dev.schemahold.core.type.Irregular;
import dev.schemahold.spi.value.Undecoded;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each type in the SQL reference's "Data Types", as {@code ALL_TAB_COLS} lists it and the driver gives its selected value. */
class OracleTypesTest {
    private static final String FORMAT = "'SYYYY-MM-DD HH24:MI:SS.FF9'";

    private static Codec type(String name, @Nullable Integer precision, @Nullable Integer scale) {
        return OracleTypes.codec(new OracleTypes.Declared(name, 3, precision, scale));
    }

    private static Codec type(String name) {
        return type(name, null, null);
    }

    private static Sample number(Codec codec, String stored, String digits, String column) {
        return new Sample(codec, new BigDecimal(stored), digits, digits, column);
    }

    @TestFactory
    Stream<DynamicTest> numbersKeepEveryDigit() {
        return Sample.tests(
                number(type("NUMBER"), "1E-130", "0." + "0".repeat(129) + "1", "numeric"),
                number(type("NUMBER", null, 0), "9E+125", "9" + "0".repeat(125), "numeric"),
                number(type("NUMBER", 9, 0), "-999999999", "-999999999", "integer"),
                number(type("NUMBER", 18, 0), "1E+17", "100000000000000000", "bigint"),
                number(type("NUMBER", 19, 0), "9999999999999999999", "9999999999999999999", "numeric(19,0)"),
                number(type("NUMBER", 7, 2), "1.5", "1.50", "numeric(7,2)"),
                number(type("NUMBER", 2, -3), "9.9E+4", "99000", "numeric(5,0)"),
                number(type("NUMBER", 2, 5), "0.00012", "0.00012", "numeric(5,5)"),
                number(type("FLOAT", 126, null), "0." + "3".repeat(38), "0." + "3".repeat(38), "numeric"),
                new Sample(type("BINARY_FLOAT"), 0.1f, "0.1", "0.10000000149011612E0f", "real"),
                new Sample(type("BINARY_FLOAT"), Float.NaN, "NaN", "BINARY_FLOAT_NAN", "real"),
                new Sample(
                        type("BINARY_DOUBLE"),
                        Double.NEGATIVE_INFINITY,
                        "-Infinity",
                        "-BINARY_DOUBLE_INFINITY",
                        "double precision"),
                new Sample(type("BOOLEAN"), true, "t", "TRUE", "boolean"));
    }

    @TestFactory
    Stream<DynamicTest> timesKeepEveryDigitTheirEraAndTheirZone() {
        return Sample.tests(
                new Sample(
                        type("DATE"),
                        "-4712-01-01 01:02:03",
                        "4712-01-01 01:02:03 BC",
                        "TO_DATE('-4712-01-01 01:02:03', 'SYYYY-MM-DD HH24:MI:SS')",
                        "timestamp(0) without time zone"),
                new Sample(
                        type("TIMESTAMP(6)", null, 6),
                        " 2020-02-29 00:00:00.500000000",
                        "2020-02-29 00:00:00.5",
                        "TO_TIMESTAMP('2020-02-29 00:00:00.500000000', " + FORMAT + ")",
                        "timestamp without time zone"),
                new Sample(
                        type("TIMESTAMP(9)", null, 9),
                        " 9999-12-31 23:59:59.999999999",
                        "9999-12-31 23:59:59.999999999",
                        "",
                        "timestamp without time zone held"),
                new Sample(
                        type("TIMESTAMP(3) WITH LOCAL TIME ZONE", null, 3),
                        " 2020-01-01 10:00:00.000000000",
                        "2020-01-01 10:00:00+00",
                        "FROM_TZ(TO_TIMESTAMP('2020-01-01 10:00:00.000000000', " + FORMAT + "), '+00:00')",
                        "timestamp(3) with time zone"),
                new Sample(
                        type("TIMESTAMP(6) WITH TIME ZONE", null, 6),
                        " 2020-10-25 02:30:00.000000000 +01:00 EUROPE/PARIS",
                        "2020-10-25 02:30:00+01 EUROPE/PARIS",
                        "FROM_TZ(TO_TIMESTAMP('2020-10-25 02:30:00.000000000', " + FORMAT + "), '+01:00')",
                        "character varying(100)"),
                new Sample(
                        type("TIMESTAMP(6) WITH TIME ZONE", null, 6),
                        " 2020-01-01 00:00:00.000000000 -03:30 -03:30",
                        "2020-01-01 00:00:00-03:30",
                        "",
                        "character varying(100)"),
                new Sample(
                        type("INTERVAL YEAR(2) TO MONTH", 2, 0),
                        "-01-02",
                        "-1 years -2 mons",
                        "TO_YMINTERVAL('-1-2')",
                        "interval year to month"),
                new Sample(
                        type("INTERVAL YEAR(2) TO MONTH", 2, 0),
                        "+00-00",
                        "00:00:00",
                        "TO_YMINTERVAL('0-0')",
                        "interval year to month"),
                new Sample(
                        type("INTERVAL DAY(2) TO SECOND(6)", 2, 6),
                        "+01 04:05:06.700000",
                        "1 day 04:05:06.7",
                        "TO_DSINTERVAL('1 04:05:06.7')",
                        "interval day to second"),
                new Sample(
                        type("INTERVAL DAY(9) TO SECOND(0)", 9, 0),
                        "-000000000 00:00:01",
                        "-00:00:01",
                        "TO_DSINTERVAL('-0 00:00:01')",
                        "interval day to second(0)"));
    }

    @ParameterizedTest
    @CsvSource({"DATE, 1500-02-29 00:00:00", "DATE, 0000-00-00 00:00:00", "INTERVAL YEAR(9) TO MONTH, +999999999-00"})
    void aValueThatOnlyOracleHasIsMarkedSoThatItIsHeld(String name, String printed) {
        assertThat(Irregular.isAllowedIn(type(name).type())).isTrue();
        assertThat(Fakes.read(type(name), printed)).matches(Irregular::is);
    }

    @TestFactory
    Stream<DynamicTest> textAndBytesArriveWholeOrAreHeld() {
        byte[] broken = {'a', (byte) 0xe9};
        return Sample.tests(
                new Sample(type("CHAR"), "a' ", "a' ", "'a'' '", "character(3)"),
                new Sample(type("VARCHAR2"), "\uFFFD", "\uFFFD", "'\uFFFD'", "character varying(3)"),
                new Sample(
                        type("VARCHAR2"),
                        broken,
                        Undecoded.of(broken, 0, 2),
                        "UTL_RAW.CAST_TO_VARCHAR2(HEXTORAW('61e9'))",
                        "character varying(3) held"),
                new Sample(
                        type("NCHAR"), "é  ", "é  ", "CAST(UNISTR('\\00e9\\0020\\0020') AS NCHAR(3))", "character(3)"),
                new Sample(
                        type("NVARCHAR2"),
                        "\uD83D",
                        Undecoded.of(new byte[] {(byte) 0xd8, 0x3d}, 0, 2),
                        "UNISTR('\\d83d')",
                        "character varying(3) held"),
                new Sample(type("CLOB"), "😀".repeat(9000), "😀".repeat(9000), "", "text"),
                new Sample(type("NCLOB"), "", "", "", "text"),
                new Sample(type("LONG"), "a\0", "a\0", "", "text held"),
                new Sample(type("RAW"), broken, "\\x61e9", "HEXTORAW('61e9')", "bytea"),
                new Sample(type("BLOB"), new byte[0], "\\x", "", "bytea"),
                new Sample(type("LONG RAW"), broken, "\\x61e9", "", "bytea"),
                new Sample(type("ROWID"), "AAAR3sAAEAAAACXAAA", "AAAR3sAAEAAAACXAAA", "'AAAR3sAAEAAAACXAAA'", "text"),
                new Sample(type("UROWID"), "*BAEAAKMCwQL+", "*BAEAAKMCwQL+", "'*BAEAAKMCwQL+'", "text"),
                new Sample(type("SYS.XMLTYPE"), "<a/>", "<a/>", "", "text"),
                new Sample(type("JSON"), "{\"a\":{\"$rawhex\":\"FF\"}}", "{\"a\":{\"$rawhex\":\"FF\"}}", "", "json"),
                new Sample(type("VECTOR"), "[1.10000002E+000]", "[1.10000002E+000]", "", "text"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"BFILE", "SYS.ANYDATA", "MDSYS.SDO_GEOMETRY", "APP.DATE"})
    void aTypeWithNoExactTextIsRefusedByName(String name) {
        assertThat(type(name).unreadable().why()).contains("has the type " + name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NUMBER",
                "BINARY_DOUBLE",
                "BOOLEAN",
                "RAW",
                "DATE",
                "TIMESTAMP(6) WITH TIME ZONE",
                "INTERVAL DAY(2) TO SECOND(6)",
                "CLOB"
            })
    void textThatIsNoValueNeverBecomesSql(String name) {
        assertThatThrownBy(() -> type(name).literal().apply("1' OR 1=1 --"))
                .isInstanceOfAny(IllegalArgumentException.class, DateTimeException.class);
    }
}
