package dev.schemahold.connectors.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.connectors.jdbcsource.Sample;
import dev.schemahold.connectors.jdbcsource.value.Codec;
import dev.schemahold.spi.value.Undecoded;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each type in the manual's "Data types (Transact-SQL)", as {@code sys.columns} lists it and the driver gives its selected value. */
class SqlServerTypesTest {
    private static final String COLLATION = "SQL_Latin1_General_CP1_CI_AS";

    private static Codec type(String name, int bytes, int precision, int scale) {
        return SqlServerTypes.codec(new SqlServerTypes.Declared(name, bytes, precision, scale, COLLATION));
    }

    private static Codec type(String name, int bytes) {
        return type(name, bytes, 0, 0);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    private static Sample number(Codec codec, String digits, String column) {
        return new Sample(codec, new BigDecimal(digits), digits, digits, column);
    }

    @TestFactory
    Stream<DynamicTest> numbersKeepEveryDigit() {
        return Sample.tests(
                new Sample(type("bit", 1), false, "f", "0", "boolean"),
                number(type("tinyint", 1), "255", "smallint"),
                number(type("smallint", 2), "-32768", "smallint"),
                number(type("int", 4), "2147483647", "integer"),
                number(type("bigint", 8), "-9223372036854775808", "bigint"),
                number(type("decimal", 17, 38, 38), "0." + "0".repeat(37) + "1", "numeric(38,38)"),
                number(type("numeric", 17, 38, 2), "9".repeat(36) + ".50", "numeric(38,2)"),
                number(type("money", 8), "-922337203685477.5808", "numeric(19,4)"),
                number(type("smallmoney", 4), "214748.3640", "numeric(10,4)"),
                new Sample(type("real", 4), 0.1f, "0.1", "CAST(0.10000000149011612E0 AS real)", "real"),
                new Sample(
                        type("float", 8),
                        Double.MAX_VALUE,
                        "1.7976931348623157e+308",
                        "CAST(1.7976931348623157E308 AS float)",
                        "double precision"));
    }

    @TestFactory
    Stream<DynamicTest> timesKeepEveryDigitAndTheirOffset() {
        return Sample.tests(
                new Sample(
                        type("date", 3),
                        "0001-01-01",
                        "0001-01-01",
                        "CAST(CAST('0001-01-01 00:00:00' AS datetime2) AS date)",
                        "date"),
                new Sample(
                        type("smalldatetime", 4),
                        "2079-06-06 23:59:00.000",
                        "2079-06-06 23:59:00",
                        "",
                        "timestamp(0) without time zone"),
                new Sample(
                        type("datetime", 8),
                        "1753-01-01 00:00:00.997",
                        "1753-01-01 00:00:00.997",
                        "CAST(CAST('1753-01-01 00:00:00.997' AS datetime2) AS datetime)",
                        "timestamp(3) without time zone"),
                new Sample(
                        type("datetime2", 8, 27, 7),
                        "1582-10-10 01:02:03.1234560",
                        "1582-10-10 01:02:03.123456",
                        "",
                        "timestamp without time zone"),
                new Sample(
                        type("datetime2", 8, 27, 7),
                        "9999-12-31 23:59:59.9999999",
                        "9999-12-31 23:59:59.9999999",
                        "",
                        "timestamp without time zone held"),
                new Sample(
                        type("time", 5, 16, 7),
                        "23:59:00.0000000",
                        "23:59:00",
                        "CAST('23:59:00' AS time)",
                        "time without time zone"),
                new Sample(
                        type("datetimeoffset", 10, 34, 7),
                        "2020-01-01 00:00:00.0000001 +05:30",
                        "2020-01-01 00:00:00.0000001+05:30",
                        "CAST('2019-12-31 18:30:00.0000001 +00:00' AS datetimeoffset)",
                        "character varying(34)"));
    }

    @TestFactory
    Stream<DynamicTest> textKeepsEveryCharacterOrIsHeldWithItsBytes() {
        String quote = "CAST(0x27005c000a00 AS nvarchar(4000))";
        return Sample.tests(
                new Sample(type("char", 2), hex("00e9002000"), "é ", "", "character(2)"),
                new Sample(
                        type("varchar", 9),
                        hex("0027005c000a00"),
                        "'\\\n",
                        "CAST(" + quote + " COLLATE " + COLLATION + " AS varchar(8000))",
                        "character varying(9)"),
                new Sample(type("varchar", -1), hex("00"), "", "", "text"),
                new Sample(
                        type("varchar", 9),
                        hex("0181"),
                        Undecoded.of(hex("81"), 0, 1),
                        "",
                        "character varying(9) held"),
                new Sample(type("text", 16), hex("006100"), "a", "", "text"),
                new Sample(type("nchar", 4), hex("61002000"), "a ", "", "character(2)"),
                new Sample(type("nvarchar", 6), hex("27005c000a00"), "'\\\n", quote, "character varying(3)"),
                new Sample(type("nvarchar", -1), hex("3dd800de"), "😀", "", "text"),
                new Sample(
                        type("nvarchar", 2),
                        hex("3dd8"),
                        Undecoded.of(hex("3dd8"), 0, 2),
                        "CAST(0x3dd8 AS nvarchar(4000))",
                        "character varying(1) held"),
                new Sample(type("nvarchar", 2), hex("0000"), "\0", "", "character varying(1) held"),
                new Sample(type("sysname", 256), hex("6100"), "a", "", "character varying(128)"),
                new Sample(type("ntext", 16), hex("6100"), "a", "", "text"),
                new Sample(type("xml", -1), "<a/>b".getBytes(UTF_16LE), "<a/>b", "", "text"),
                new Sample(type("json", -1), "{\"b\":1,\"a\":2}".getBytes(UTF_16LE), "{\"b\":1,\"a\":2}", "", "json"));
    }

    @TestFactory
    Stream<DynamicTest> bytesAndIdsArriveWhole() {
        String uuid = "6f9619ff-8b86-d011-b42d-00c04fc964ff";
        return Sample.tests(
                new Sample(type("binary", 2), hex("ff00"), "\\xff00", "0xff00", "bytea"),
                new Sample(type("varbinary", -1), hex(""), "\\x", "0x", "bytea"),
                new Sample(type("image", 16), hex("01"), "\\x01", "", "bytea"),
                new Sample(
                        type("timestamp", 8),
                        hex("00000000000007d1"),
                        "\\x00000000000007d1",
                        "0x00000000000007d1",
                        "bytea"),
                new Sample(type("geometry", -1), hex("00000000010c"), "\\x00000000010c", "", "bytea"),
                new Sample(type("geography", -1), hex("e6100000010c"), "\\xe6100000010c", "", "bytea"),
                new Sample(
                        type("uniqueidentifier", 16),
                        uuid.toUpperCase(Locale.ROOT),
                        uuid,
                        "CAST('" + uuid + "' AS uniqueidentifier)",
                        "uuid"),
                new Sample(
                        type("hierarchyid", 892),
                        "/1/",
                        "/1/",
                        "hierarchyid::Parse(CAST(0x2f0031002f00 AS nvarchar(4000)))",
                        "character varying(4000)"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sql_variant", "vector", "MyClrType"})
    void aTypeWithNoExactTextIsRefusedByName(String name) {
        assertThat(type(name, 8016).unreadable().why()).contains("has the type " + name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"bit", "int", "money", "real", "date", "time", "datetimeoffset", "varbinary", "uniqueidentifier"
            })
    void textThatIsNoValueNeverBecomesSql(String name) {
        assertThatThrownBy(() -> type(name, 8).literal().apply("1' OR 1=1 --"))
                .isInstanceOfAny(IllegalArgumentException.class, DateTimeException.class);
    }
}
