package dev.schemahold.connectors.mysql.binlog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.mysql.OnEachFlavour;
import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.Selection;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

public class EveryCellTest extends OnEachFlavour {
    /** A type, and then values as SQL. After an arrow is the text that a value must have. */
    public static final String SHARED = """
            tinyint(1) | -128 | 3 -> 3
            tinyint unsigned | 255 -> 255
            year | 0 -> 0 | 2155 -> 2155 | 1901
            smallint | -32768
            smallint(8) zerofill | 65535 -> 65535
            mediumint | -8388608 -> -8388608
            mediumint unsigned | 16777215
            bit(1) | 0 -> 0 | 1
            bit(13) | 258 -> 0000100000010
            bit(64) | 18446744073709551615 | 9223372036854775808
            int | -2147483648
            int unsigned | 4294967295 -> 4294967295
            bigint | -9223372036854775808
            bigint unsigned | 18446744073709551615 -> 18446744073709551615
            decimal(65,30) | -99999999999999999999999999999999999.999999999999999999999999999999 | 0 | 0.000000000000000000000000000001
            decimal(9,0) | -1 -> -1 | 999999999
            decimal(4,4) unsigned | 0.0100 -> 0.0100 | 0
            float | 1.2345678 -> 1.2345678 | 3.402823e38 | 1e-45 | -0e0 | -1e-60 -> -0
            float(7,2) | 1.25 -> 1.25 | 0.1 -> 0.1
            double | 0.30000000000000004 -> 0.30000000000000004 | 5e-324 | 1.7976931348623157e308 | -0e0
            double(10,3) unsigned | 1.001 -> 1.001
            date | '0000-00-00' -> 0000-00-00 | '2021-00-09' -> 2021-00-09 | '9999-12-31' | '2021-02-31'
            time | '-838:59:59' -> -838:59:59 | '838:59:59' | '00:00:00'
            time(1) | '-00:00:00.1' -> -00:00:00.1 | '-12:34:56.7' | '1:1:1.5'
            time(4) | '-00:00:01.0001' -> -00:00:01.0001 | '100:00:00.9999'
            time(6) | '-838:59:58.999999' | '-00:00:00.000001' -> -00:00:00.000001
            datetime | '0000-00-00 00:00:00' -> 0000-00-00 00:00:00 | '2021-06-00 08:00:00' | '9999-12-31 23:59:59'
            datetime(3) | '0001-01-01 00:00:00.120' -> 0001-01-01 00:00:00.12
            timestamp(6) NULL | '0000-00-00 00:00:00' -> 0000-00-00 00:00:00+00 | '2038-01-19 03:14:07.999999' | '1970-01-01 00:00:01.000001'
            timestamp NULL | '2021-03-28 01:30:00' -> 2021-03-28 01:30:00+00
            geometry | ST_GeomFromText('LINESTRING(0 0,1 1.5)') | ST_GeomFromText('POINT(1 2)', 3857)
            char(3) | 'a  ' -> a | '' | '😀é😀' -> 😀é😀
            point | POINT(1, 2)
            char(255) | REPEAT('😀', 255)
            geometrycollection | ST_GeomFromText('GEOMETRYCOLLECTION(POINT(1 1))')
            varchar(20) | CONCAT('x', CHAR(0), 'y ') | ''
            varchar(300) CHARACTER SET latin1 | CONVERT(x'80819de9ff' USING latin1) | 'é' -> é
            tinytext CHARACTER SET cp1251 | 'Жук' -> Жук
            text CHARACTER SET utf8mb3 | 'é€' -> é€
            mediumtext CHARACTER SET utf16 | '😀' -> 😀
            longtext | REPEAT('é', 70000)
            char(4) CHARACTER SET ucs2 | 'é ' -> é
            char(4) CHARACTER SET utf32 | CONVERT(x'0000FEFF0001F600' USING utf32)
            varchar(4) CHARACTER SET utf16le | 'a😀' -> a😀
            varchar(9) CHARACTER SET sjis | '表示' -> 表示 | 'a~\\\\' | 'abc'
            varchar(9) CHARACTER SET gbk | '中文' -> 中文
            varchar(9) CHARACTER SET ascii | 'abc'
            binary(4) | x'0100' -> \\x01000000 | x''
            varbinary(300) | x'00ff00' -> \\x00ff00
            tinyblob | x''
            longblob | REPEAT(x'00', 70000)
            enum('red', 'it''s', 'é\\\\', '😀') | 'it''s' -> it's | 4 -> 😀 | 3 | 'none'
            enum('é', 'b') CHARACTER SET latin1 | 1 -> é
            set('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i') | 'i,a' -> a,i | ''
            json | '{"b": [1, 2.50, 1e100, null, true], "aa": {"": "\\\\u0001\\\\n\\\\"/é😀\\\\u007f"}}' | '18446744073709551615' | '[]' | '-70000'
            int AS (id * 2) VIRTUAL | DEFAULT -> 0
            int AS (id + 7) STORED | DEFAULT -> 7
            int INVISIBLE | 5 -> 5
            """;

    private static final String MYSQL = """
            json | JSON_ARRAY(1.50, -0.001, CAST('2021-06-09' AS DATE), CAST('-01:02:03.4' AS TIME), CAST('2021-06-09 01:02:03' AS DATETIME), -0e0)
            json | JSON_ARRAY(x'00ff', CAST(REPEAT('x', 100) AS BINARY), b'101') | JSON_OBJECT('k', REPEAT('x', 70000), 'n', 2147483648)
            json | JSON_ARRAY(REPEAT('x', 70000), CAST(70000 AS UNSIGNED), -70000, CAST(4294967295 AS UNSIGNED), CAST(65535 AS UNSIGNED), -1, true, null)
            json | JSON_OBJECT('k', REPEAT('x', 70000), 'n', CAST(70000 AS UNSIGNED), 'o', JSON_OBJECT('n', CAST(70000 AS UNSIGNED), 'é', JSON_ARRAY()))
            json | JSON_ARRAY(CAST(2147483648 AS UNSIGNED), CAST(32768 AS UNSIGNED), CAST(9223372036854775808 AS UNSIGNED), -32768, -2147483648, -9223372036854775808)
            json | CAST(CAST(4294967295 AS UNSIGNED) AS JSON) | CAST(CAST(65535 AS UNSIGNED) AS JSON) | CAST(-1 AS JSON) | CAST(true AS JSON)
            double | -0e0 -> -0 | 0 -> 0
            varchar(9) CHARACTER SET gb18030 | '😀中' -> 😀中
            """;

    private static final String MARIADB = """
            uuid | '11223344-5566-1788-99aa-bbccddeeff00' -> 11223344-5566-1788-99aa-bbccddeeff00 | '00000000-0000-0000-0000-000000000000'
            inet4 | '10.0.0.0' -> 10.0.0.0
            inet6 | '2001:db8::' -> 2001:db8:: | '::ffff:1.2.3.4'
            text UNIQUE | 'hashed'
            varchar(9) COLLATE utf8mb4_uca1400_ai_ci | 'é' -> é
            """;

    @Test
    void everyValueIsTheSameByLogAndBySnapshot() {
        List<List<String>> types = (SHARED + (mariaDb() ? MARIADB : MYSQL))
                .lines()
                .map(line -> List.of(line.split(" \\| ")))
                .toList();
        List<List<String>> rows = IntStream.range(1, 6)
                .mapToObj(row -> types.stream()
                        .map(type -> row < type.size() ? type.get(row) : "DEFAULT")
                        .toList())
                .toList();

        List<Row> read = compare(
                types.stream().map(type -> type.get(0)).toList(),
                rows.stream()
                        .map(row ->
                                row.stream().map(cell -> cell.split(" -> ")[0]).toList())
                        .toList());

        for (int row = 0; row < rows.size(); row++) {
            for (int cell = 0; cell < types.size(); cell++) {
                String[] value = rows.get(row).get(cell).split(" -> ");
                if (value.length == 2) {
                    assertThat(read.get(row).text(cell + 1))
                            .as(types.get(cell).get(0))
                            .isEqualTo(value[1]);
                }
            }
        }
    }

    @Test
    void everyCharacterSetIsReadAsTheServerReadsIt() {
        List<String> charsets = tail
                .end
                .query(
                        "SELECT character_set_name FROM information_schema.character_sets WHERE character_set_name <> 'binary'")
                .stream()
                .map(row -> row.get(0))
                .toList();

        compare(
                charsets.stream()
                        .map(charset -> "varchar(40) CHARACTER SET " + charset)
                        .toList(),
                Stream.of("'a~\\\\[]{}@^`|'", "'éßłЖωשกა中表한€‾¥—'")
                        .map(text -> Collections.nCopies(charsets.size(), text))
                        .toList());
    }

    @Test
    void everyByteOfEverySingleByteCharacterSetIsACharacterOrIsKept() {
        List<String> charsets = tail
                .end
                .query(
                        "SELECT character_set_name FROM information_schema.character_sets WHERE maxlen = 1 AND character_set_name <> 'binary'")
                .stream()
                .map(row -> row.get(0))
                .toList();
        List<Row> read = compare(
                charsets.stream()
                        .map(charset -> "varchar(4) CHARACTER SET " + charset)
                        .toList(),
                IntStream.range(0, 256)
                        .mapToObj(i -> Collections.nCopies(charsets.size(), "x'41%02x41'".formatted(i)))
                        .toList());
        for (int cell = 1; cell <= charsets.size(); cell++) {
            int at = cell;
            // MySQL keeps no high byte in ASCII.
            int stored = !mariaDb() && charsets.get(at - 1).equals("ascii") ? 128 : 256;
            assertThat(read.stream().limit(stored).map(row -> row.text(at)))
                    .as(charsets.get(at - 1))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void randomNumbersAndTimesAreTheSameByLogAndBySnapshot() {
        Random random = new Random(1);
        List<List<String>> rows = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(50) - 18);
            String real = number.doubleValue()
                    + (Double.toString(number.doubleValue()).contains("E") ? "" : "e0");
            String time = "'" + (random.nextBoolean() ? "-" : "") + random.nextInt(3) * random.nextInt(400) + ":00:0"
                    + random.nextInt(2) + "." + random.nextInt(1_000_000) + "'";
            rows.add(List.of(
                    real,
                    real,
                    "JSON_ARRAY(" + real + ", " + number.toPlainString() + ")",
                    number.toPlainString(),
                    time,
                    time,
                    time));
        }

        compare(List.of("float", "double", "json", "decimal(60,22)", "time(2)", "time(3)", "time(5)"), rows);
    }

    private List<Row> compare(List<String> types, List<List<String>> rows) {
        run("CREATE TABLE t (id int PRIMARY KEY"
                + IntStream.range(0, types.size())
                        .mapToObj(i -> ", c" + i + " " + types.get(i))
                        .collect(joining()) + ")");
        tail.follow("t");
        run(
                "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'",
                "INSERT INTO t (id"
                        + IntStream.range(0, types.size())
                                .mapToObj(i -> ", c" + i)
                                .collect(joining()) + ") VALUES "
                        + IntStream.range(0, rows.size())
                                .mapToObj(i -> "(" + i + ", " + String.join(", ", rows.get(i)) + ")")
                                .collect(joining(", ")));

        List<String> said = tail.sync().stream()
                .map(line -> line.startsWith("insert ") ? "insert" : line)
                .toList();
        assertThat(said)
                .as("the log agrees with the catalog on every type")
                .containsOnly("insert")
                .hasSameSizeAs(rows);
        SourceTable table = tail.table("t");
        List<Row> read =
                tail.read(table, new Selection(Bench.ids(table), new Selection.All(), table.key(), List.of(), 0));
        SoftAssertions softly = new SoftAssertions();
        for (int row = 0; row < rows.size(); row++) {
            for (int cell = 0; cell < types.size(); cell++) {
                softly.assertThat(tail.inserted.get(row).text(cell + 1))
                        .as(types.get(cell))
                        .isEqualTo(read.get(row).text(cell + 1));
            }
        }
        softly.assertAll();

        run("DELETE FROM t WHERE id = 0");
        assertThat(tail.sync()).containsExactly("delete " + Bench.show(read.get(0)));
        return read;
    }
}
