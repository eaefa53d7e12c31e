package dev.schemahold.connectors.cockroachdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.jdbcsource.Sample;
import dev.schemahold.connectors.jdbcsource.postgres.PostgresWireCatalog;
import dev.schemahold.connectors.jdbcsource.value.Codec;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.spi.value.Undecoded;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each type in the manual's "Data Types", as {@code format_type} spells it and the server prints it. */
class CockroachTypesTest {
    private static Codec type(String sql) {
        return CockroachTypes.codec(new PostgresWireCatalog.ColumnType(sql, null));
    }

    private static Sample same(String sql, String text, String column) {
        return new Sample(type(sql), text, text, Sql.literal(text), column);
    }

    @TestFactory
    Stream<DynamicTest> mostArePrintedAsPostgresPrintsThem() {
        return Sample.tests(
                same("boolean", "t", "boolean"),
                same("smallint", "-32768", "smallint"),
                same("integer", "2147483647", "integer"),
                same("bigint", "-9223372036854775808", "bigint"),
                same("text", "'\\😀", "text"),
                same("character varying(3)", "a ", "character varying(3)"),
                new Sample(type("character(3)"), "a  ", "a  ", "'a'", "character(3)"),
                new Sample(type("character(5)"), " a b ", " a b ", "' a b'", "character(5)"),
                new Sample(type("character(2)"), "  ", "  ", "''", "character(2)"),
                same("bytea", "\\x00ff", "bytea"),
                same("bit(3)", "010", "bit(3)"),
                same("bit varying", "", "bit varying"),
                same("date", "0044-03-15 BC", "date"),
                same("time without time zone", "24:00:00", "time without time zone"),
                same("time with time zone", "01:00:00+05:30", "time with time zone"),
                same("timestamp(3) without time zone", "2020-01-01 00:00:00.001", "timestamp(3) without time zone"),
                same("timestamp with time zone", "infinity", "timestamp with time zone"),
                same("interval", "1 year 2 mons 3 days 04:05:06", "interval"),
                same("uuid", "63616665-6630-3064-6465-616462656562", "uuid"),
                same("inet", "192.0.2.1/24", "inet"),
                same("jsonb", "{\"aa\": 1E+3, \"b\": null}", "json"),
                same("text[]", "{a,NULL,\"b c\"}", "text[]"),
                same("character[]", "{abc}", "text[]"),
                same("bit[]", "{101}", "bit varying[]"),
                new Sample(
                        CockroachTypes.codec(new PostgresWireCatalog.ColumnType("mood", List.of("b", "a"))),
                        "a",
                        "a",
                        "'a'",
                        "text"));
    }

    @TestFactory
    Stream<DynamicTest> someArePrintedOtherwiseOrHoldMore() {
        return Sample.tests(
                new Sample(type("numeric"), "1.50E+3", "1500", "", "numeric"),
                new Sample(type("numeric(9,8)"), "1E-8", "0.00000001", "", "numeric"),
                same("numeric(5,2)", "Infinity", "numeric"),
                new Sample(type("numeric[]"), "{1E+3,NULL,NaN,1.10}", "{1000,NULL,NaN,1.10}", "", "numeric[]"),
                new Sample(type("real"), "1e+300", "1e+300", "", "double precision"),
                new Sample(type("double precision"), "1.234567e+06", "1234567", "", "double precision"),
                new Sample(type("double precision[]"), "{+Inf,1.0}", "{Infinity,1}", "", "double precision[]"),
                new Sample(
                        type("timestamp with time zone"),
                        "2020-01-01 00:00:00.5+00:00",
                        "2020-01-01 00:00:00.5+00",
                        "",
                        "timestamp with time zone"),
                new Sample(
                        type("time with time zone"), "01:00:00-03:30:00", "01:00:00-03:30", "", "time with time zone"),
                new Sample(type("text"), "a\0", "a\0", "E'\\x61\\x00'", "text held"),
                new Sample(
                        type("text"), new byte[] {-1}, Undecoded.of(new byte[] {-1}, 0, 1), "E'\\xff'", "text held"));
    }

    @TestFactory
    Stream<DynamicTest> theRestArriveAsTheirText() {
        return Sample.tests(Stream.of(
                        "geometry(Point,4326)",
                        "geography",
                        "box2d",
                        "vector(3)",
                        "tsvector",
                        "tsquery",
                        "citext",
                        "ltree",
                        "oid",
                        "regclass",
                        "name",
                        "pg_lsn")
                .map(sql -> same(sql, "0101", "text"))
                .toArray(Sample[]::new));
    }

    @Test
    void aCompositeTypeIsRefusedByNameAndAFloat4IsSelectedWithAllItsBits() {
        assertThat(type("address").unreadable().why()).contains("has the type address");
        assertThat(type("real[]").select().apply("t.f")).isEqualTo("t.f::float8[]");
    }
}
