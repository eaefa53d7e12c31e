package dev.schemahold.connectors.mysql.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.mysql.Flavours;
import dev.schemahold.connectors.mysql.MySqlConnector;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The server is the judge: whatever is said to fit reads back as the same value, and whatever widens takes every sample. */
class MySqlTypePairsTest {
    private static final Map<String, List<String>> SAMPLES = samples();

    private static Map<String, List<String>> samples() {
        Map<String, List<String>> samples = new LinkedHashMap<>();
        samples.put("tinyint", List.of("-128", "0", "69", "127"));
        samples.put("int unsigned", List.of("0", "16777217", "4294967295"));
        samples.put("bigint", List.of("-9223372036854775808", "9007199254740993"));
        samples.put("bigint unsigned", List.of("18446744073709551615"));
        samples.put("year", List.of("0", "1901", "2155"));
        samples.put("decimal(4,2)", List.of("-99.99", "0.50", "7.00"));
        samples.put("decimal(20,0) unsigned", List.of("99999999999999999999"));
        samples.put("decimal(65,30)", List.of("0.000000000000000000000000000001"));
        samples.put("float", List.of("0.1", "3.4028235e+38", "1.6777216e+07", "2"));
        samples.put("double", List.of("0.1", "0.5", "1.7976931348623157e+308", "-1.2345678901234568e-300"));
        samples.put("char(3)", List.of("", "7", "é😀"));
        samples.put("varchar(3)", List.of("a ", "007", "\0", "\\'", "a,b"));
        samples.put("varchar(70)", List.of("😀".repeat(70), "2024-02-29", "12:00:00"));
        samples.put("tinytext", List.of("x".repeat(255)));
        samples.put("longtext", List.of("é".repeat(128)));
        samples.put("enum('a','7')", List.of("a", "7"));
        samples.put("set('a','b')", List.of("", "a,b"));
        samples.put("set('b','a','c')", List.of("b,a", "a"));
        samples.put("binary(2)", List.of("\\x0000", "\\x6100"));
        samples.put("varbinary(3)", List.of("\\x", "\\x61", "\\xff0027"));
        samples.put("blob", List.of("\\x01020304"));
        samples.put("bit(1)", List.of("0", "1"));
        samples.put("bit(64)", List.of("1".repeat(64)));
        samples.put("date", List.of("0000-00-00", "2021-02-31", "9999-12-31"));
        samples.put("time", List.of("-838:59:59", "24:00:00"));
        samples.put("time(6)", List.of("-00:00:00.5"));
        samples.put("datetime", List.of("2021-06-00 08:00:00"));
        samples.put("datetime(6)", List.of("9999-12-31 23:59:59.999999"));
        samples.put("timestamp", List.of("0000-00-00 00:00:00+00", "1970-01-01 00:00:01+00"));
        samples.put("timestamp(3)", List.of("2038-01-19 03:14:07.999+00"));
        return samples;
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void whatFitsReadsBackTheSame(MySqlServer.Flavour flavour) {
        Dialect dialect = new MySqlDialect();
        List<String> wrong = new ArrayList<>();
        try (MySqlEnd end = MySqlEnd.destination(Flavours.server(flavour));
                DatabaseClient store = new MySqlConnector().open(end.endpoint())) {
            int tables = 0;
            for (String sql : SAMPLES.keySet()) {
                DataType to = dialect.parse(sql);
                Target target = new Target(
                        new TableName(end.schema(), "t" + tables++),
                        List.of(Column.required("id", dialect.parse("int")), Column.optional("v", to)),
                        1);
                List<Row> rows = new ArrayList<>();
                List<String> sources = new ArrayList<>();
                SAMPLES.forEach((source, values) -> values.forEach(value -> {
                    DataType from = dialect.parse(source);
                    String fitted = dialect.fit(from, to).fit(value);
                    if (fitted != null) {
                        rows.add(Row.of(Integer.toString(rows.size()), fitted));
                        sources.add(source);
                    } else if (from.sameAs(to) || Widening.covers(to, from)) {
                        wrong.add(source + " widens to " + sql + ", but " + value + " does not fit");
                    }
                }));
                try (SinkTransaction tx = store.sink().begin(null, Duration.ofSeconds(5))) {
                    tx.migrate(dialect.migration(
                            target.table(), null, List.of(new Step.CreateTable(target.columns(), List.of("id")))));
                    tx.append(target, rows);
                    List<Row> read =
                            tx.read(target, Query.all().page(target.key().columns(), List.of(), 0));
                    for (int i = 0; i < rows.size(); i++) {
                        if (!Canonical.of(to.values(), read.get(i).required(1))
                                .equals(Canonical.of(to.values(), rows.get(i).required(1)))) {
                            wrong.add(rows.get(i).required(1) + " of " + sources.get(i) + " is "
                                    + read.get(i).required(1) + " in " + sql);
                        }
                    }
                }
            }
        }
        assertThat(wrong).isEmpty();
    }
}
