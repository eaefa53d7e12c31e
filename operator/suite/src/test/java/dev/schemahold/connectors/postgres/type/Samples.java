package dev.schemahold.connectors.postgres.type;

import java.util.List;
import java.util.stream.Stream;

/**
 * A type with values at its edges, each in the text form in which it travels.
 *
 * @param mapped the type of its column at a destination
 * @param since the first version that has it
 */
public record Samples(String type, String mapped, int since, List<String> values) {
    /** Types that come in several sizes, or whose values other types may hold. */
    static final List<Samples> RELATED = List.of(
            same("boolean", "t", "f"),
            same("smallint", "0", "-32768", "32767"),
            same("integer", "1", "16777217", "-2147483648", "2147483647"),
            same("bigint", "100", "2147483648", "9007199254740993", "-9223372036854775808"),
            same("numeric", "4", "4.990", "0.0000000000000000000000001", "1" + "0".repeat(45), "NaN", "-Infinity"),
            same("numeric(5,0)", "-99999", "7", "NaN"),
            same("numeric(8,2)", "1.25", "999999.99", "3.00"),
            same("numeric(20,0)", "18446744073709551615", "-99999999999999999999"),
            same("numeric(12,4)", "0.0001", "-99999999.9999", "2.5000"),
            same("real", "0.1", "1.6777216e+07", "3.4028235e+38", "1e-45", "-0", "NaN", "Infinity"),
            same(
                    "double precision",
                    "0.5",
                    "0.30000000000000004",
                    "1.7976931348623157e+308",
                    "5e-324",
                    "-0",
                    "3",
                    "-Infinity"),
            same(
                    "text",
                    "",
                    "a ",
                    "7",
                    "007",
                    "1.50",
                    "t",
                    "101",
                    "NaN",
                    "2021-02-28",
                    "2021-02-30",
                    "12:00:00.5",
                    "2021-02-28 12:00:00+00",
                    "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                    "\\N\t\n\r\b\f\u000b\\.\"'{,}😀"),
            same("character varying(3)", "😀é😀", "a  ", "1"),
            same("character varying(8)", "12345678", "abc     "),
            same("character(3)", "abc", "a  ", "1  "),
            same("character(5)", "abcde", "ab   "),
            same("bytea", "\\x", "\\x00ff5c"),
            same("bit(3)", "101"),
            same("bit(5)", "00001"),
            same("bit varying(4)", "", "101", "1111"),
            same("bit varying", "010", "1".repeat(70)),
            same("date", "2021-02-28", "4713-01-01 BC", "5874897-12-31", "infinity"),
            same("time without time zone", "24:00:00", "23:59:59.999999"),
            same("time(0) without time zone", "00:00:01"),
            same("time with time zone", "12:00:00.5+05:45", "00:00:00-15:59"),
            same("timestamp without time zone", "2021-02-28 12:00:00", "294276-12-31 23:59:59.999999", "-infinity"),
            same("timestamp(3) without time zone", "0001-01-01 00:00:00.123 BC"),
            same("timestamp with time zone", "2021-03-28 01:30:00.000001+00", "1582-10-10 00:00:00+00", "infinity"),
            same("timestamp(0) with time zone", "2021-02-28 12:00:00+00"),
            same("interval", "-1 years -2 mons +3 days -04:05:06.000007", "1 day"),
            same("interval(1)", "1 mon 100:00:00.5"),
            same("interval day", "3 days"),
            same("interval day to second(3)", "1 day 00:00:00.125"),
            same("uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
            same("json", "{\"b\": 1,  \"a\":1.0, \"a\":\"\\u0000\"}", "null"),
            same("jsonb", "{\"a\": [1.00, \"\\n\"]}"),
            same("inet", "10.0.0.1", "::1/64"));

    public static final List<Samples> ARRAYS = List.of(
            same("integer[]", "{}", "[0:1]={1,NULL}", "{{1},{70000}}"),
            same("bigint[]", "{1}", "{2147483648}"),
            same("real[]", "{0.1,NaN}"),
            same("double precision[]", "{0.5}", "{0.1}"),
            same("text[]", "{\"NULL\",\"\",\"\\\"\\\\\"}", "{1,2}", "{abcd}", "{\"a   \"}"),
            same("character varying(3)[]", "{abc,\"a b\"}"));

    private static final List<Samples> OTHERS = List.of(
            same("bpchar", "a  "),
            same("\"char\"", "x"),
            same("name", "n"),
            same("money", "-$92,233,720,368,547,758.08"),
            same("xml", "text <a b=\"c\"/> and more"),
            same("jsonpath", "$.\"a\"[*]?(@ > 1)"),
            same("cidr", "10.0.0.0/8"),
            same("macaddr", "08:00:2b:01:02:03"),
            same("macaddr8", "08:00:2b:01:02:03:04:05"),
            same("point", "(0.1,NaN)"),
            same("line", "{1,2,3}"),
            same("lseg", "[(0,0),(1,1)]"),
            same("box", "(1,1),(0,0)"),
            same("path", "[(0,0),(1,1)]"),
            same("polygon", "((0,0),(1,1),(1,0))"),
            same("circle", "<(0,0),0.30000000000000004>"),
            same("tsvector", "'a':1A 'it''s'"),
            same("tsquery", "'a' & !'b'"),
            same("int4range", "[1,5)", "empty"),
            same("int8range", "(,5)"),
            same("numrange", "(1.0,2.00]"),
            same("tsrange", "[\"2021-01-01 00:00:00\",infinity)"),
            same("tstzrange", "[\"2021-01-01 00:00:00+00\",)"),
            same("daterange", "[2021-01-02,2021-03-04)"),
            same("int4multirange", "{[1,2),[4,5)}", "{}"),
            same("int8multirange", "{[1,2)}"),
            same("nummultirange", "{[1.5,2)}"),
            same("tsmultirange", "{[\"2021-01-01 00:00:00\",)}"),
            same("tstzmultirange", "{[\"2021-01-01 00:00:00+00\",)}"),
            same("datemultirange", "{[2021-01-02,)}"),
            same("oid", "4294967295"),
            same("xid", "4294967295"),
            same("xid8", "9999999999"),
            same("cid", "7"),
            same("tid", "(1,2)"),
            same("pg_lsn", "FF/1"),
            same("pg_snapshot", "10:20:12,15"),
            same("txid_snapshot", "10:20:"),
            same("int2vector", "1 2"),
            same("oidvector", "1 2"),
            same("refcursor", "c"),
            text("aclitem", "postgres=r/postgres"),
            text("regclass", "public.s"),
            text("regcollation", "\"C\""),
            text("regconfig", "english"),
            text("regdictionary", "simple"),
            text("regnamespace", "public"),
            text("regoper", "||/"),
            text("regoperator", "+(integer,integer)"),
            text("regproc", "now"),
            text("regprocedure", "abs(integer)"),
            text("regrole", "postgres"),
            text("regtype", "public.mood"),
            text("mood", "a b", "NULL", ""),
            text("feeling", "a b"),
            text("pair", "(\"a b\",\"2021-01-01 00:00:00+00\")", "(,)"),
            text("floats", "[0.1,0.30000000000000004)"),
            text("citext", "MiXed"),
            text("hstore", "\"a\"=>NULL"),
            new Samples("price", "numeric(8,2)", 14, List.of("1.50")),
            new Samples("tags", "character varying(3)[]", 14, List.of("{a,\"b c\"}")),
            new Samples("numeric(10,-2)", "numeric(12,0)", 15, List.of("999999999900")),
            new Samples("numeric(2,4)", "numeric(4,4)", 15, List.of("0.0099")));

    public static List<Samples> all() {
        return Stream.concat(RELATED.stream(), OTHERS.stream()).toList();
    }

    private static Samples same(String type, String... values) {
        return new Samples(type, type, 14, List.of(values));
    }

    private static Samples text(String type, String... values) {
        return new Samples(type, "text", 14, List.of(values));
    }
}
