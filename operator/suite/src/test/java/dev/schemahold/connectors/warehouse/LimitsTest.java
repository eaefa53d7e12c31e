package dev.schemahold.connectors.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Identifiers;
import dev.schemahold.core.desired.Variants;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.CommentsOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits in the vendors' manuals. */
class LimitsTest {
    private static final Dialect POSTGRES = Connectors.of("postgres").dialect();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        snowflake | numeric(10,-2) | NUMBER(12,0)       | 100                       | NaN
        snowflake | numeric(2,4)   | NUMBER(4,4)        | 0.0099                    | NaN
        snowflake | numeric(38,37) | NUMBER(38,37)      | 1.5                       | NaN
        snowflake | numeric(38,38) | VARCHAR(134217728) | NaN                       |
        snowflake | numeric        | VARCHAR(134217728) | 1.50                      |
        snowflake | float8         | DOUBLE             | NaN                       | -0
        snowflake | timestamptz    | TIMESTAMP_LTZ(6)   | 9999-12-31 23:59:59+00    | infinity
        snowflake | date           | DATE               | 0001-01-01                | 0001-12-31 BC
        snowflake | time           | TIME(6)            | 23:59:59.999999           | 24:00:00
        snowflake | jsonb          | VARCHAR(134217728) | {"b": 1.0}                |
        bigquery  | numeric(38,9)  | NUMERIC(38,9)      | 1                         | NaN
        bigquery  | numeric(30,0)  | BIGNUMERIC(30,0)   | 1                         | NaN
        bigquery  | numeric(12,10) | BIGNUMERIC(12,10)  | 1                         | NaN
        bigquery  | numeric(76,38) | BIGNUMERIC(76,38)  | 1                         | NaN
        bigquery  | numeric(39,0)  | STRING             | NaN                       |
        bigquery  | timestamp      | DATETIME           | 9999-12-31 23:59:59       | 10000-01-01 00:00:00
        bigquery  | timetz         | STRING             | 12:00:00+05               |
        redshift  | numeric(19,0)  | DECIMAL(20,0)      | 9999999999999999999       | NaN
        redshift  | varchar(10)    | VARCHAR(40)        | éééééééééé                |
        redshift  | varchar(20000) | VARCHAR(65535)     | a                         |
        redshift  | float8         | DOUBLE PRECISION   | -Infinity                 | 5e-324
        redshift  | interval       | VARCHAR(65535)     | 1 mon                     |
        synapse   | varchar(2000)  | NVARCHAR(4000)     | a                         |
        synapse   | varchar(2001)  | NVARCHAR(MAX)      | a                         |
        synapse   | float8         | FLOAT(53)          | 1.7976931348623157E308    | Infinity
        synapse   | real           | REAL               | 1.5                       | NaN
        synapse   | numeric(39,2)  | NVARCHAR(MAX)      | NaN                       |
        synapse   | timestamptz    | DATETIMEOFFSET(6)  | 0001-01-01 00:00:00+00    | -infinity
        """)
    void aTypeIsExactAndWhatItWouldChangeIsHeldUntilItIsText(
            String type, String source, String mapped, String fits, String held) {
        Dialect dialect = Connectors.of(type).dialect();
        DataType from = POSTGRES.parse(source);
        DataType to = dialect.map(from);

        assertThat(to.sql()).isEqualTo(mapped);
        assertThat(dialect.parse(mapped.toLowerCase(Locale.ROOT))).isEqualTo(to);
        assertThat(dialect.fit(from, to).fit(fits)).isEqualTo(fits);
        if (held != null) {
            assertThat(dialect.fit(from, to).fit(held)).isNull();
            assertThat(dialect.fit(from, dialect.exact(from)).fit(held)).isEqualTo(held);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        snowflake | numeric   | NUMBER(5,2)      | 1.50                    | 1.005
        snowflake | text      | VARCHAR(2)       | 😀😀                    | abc
        snowflake | timestamp | TIMESTAMP_NTZ(3) | 2024-01-01 00:00:00.123 | 2024-01-01 00:00:00.1234
        bigquery  | numeric   | NUMERIC          | 0.000000001             | 0.0000000001
        bigquery  | numeric   | INT64            | 9223372036854775807     | 9223372036854775808
        redshift  | numeric   | DECIMAL(19,0)    | 9223372036854775807     | 9223372036854775808
        redshift  | numeric   | DECIMAL(19,2)    | 92233720368547758.07    | 92233720368547758.08
        redshift  | text      | VARCHAR(4)       | éé                      | ééa
        redshift  | text      | VARCHAR(2)       | 'a '                    | 'a  '
        synapse   | text      | NVARCHAR(2)      | 😀                      | a😀
        synapse   | integer   | TINYINT          | 255                     | -1
        """)
    void aDeclaredTypeTakesValuesUpToItsLimit(String type, String source, String declared, String last, String beyond) {
        Dialect dialect = Connectors.of(type).dialect();
        ValueFit fit = dialect.fit(POSTGRES.parse(source), dialect.parse(declared));

        assertThat(fit.fit(last)).isEqualTo(last);
        assertThat(fit.fit(beyond)).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "snowflake, VARIANT",
        "snowflake, 'NUMBER(39,0)'",
        "bigquery, JSON",
        "bigquery, 'NUMERIC(39,2)'",
        "redshift, TEXT",
        "redshift, VARCHAR(65536)",
        "synapse, VARCHAR(10)",
        "synapse, DATETIME",
        "synapse, 'INT; DROP TABLE t'"
    })
    void aTypeThatChangesValuesOrIsNoneIsRefused(String type, String declared) {
        assertThatThrownBy(() -> Connectors.of(type).dialect().parse(declared))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("Write a type alone");
    }

    @ParameterizedTest
    @CsvSource({
        "snowflake, order id, ORDER ID, 255",
        "snowflake, current_date, _CURRENT_DATE, 255",
        "snowflake, current_dates, CURRENT_DATES, 255",
        "bigquery, a.b$c, a_b_c, 300",
        "bigquery, _partitionTime, x_partitionTime, 300",
        "redshift, OrderÉ, orderÉ, 127",
        "synapse, Order Id, Order Id, 128"
    })
    void aNameIsSpelledAsReadersWriteItAndLongOnesStayApart(String type, String name, String spelled, int longest) {
        Dialect dialect = Connectors.of(type).dialect();
        String full = "x".repeat(longest);

        assertThat(Identifiers.fit(name, "", dialect)).isEqualTo(spelled);
        assertThat(Identifiers.fit(spelled, "", dialect)).isEqualTo(spelled);
        assertThat(Stream.of("", "a", "b").map(more -> Identifiers.fit(full + more, "", dialect)))
                .doesNotHaveDuplicates()
                .allMatch(fitted -> fitted.length() == longest);
    }

    @ParameterizedTest
    @CsvSource({
        "snowflake, VARCHAR(134217728), false, __fl",
        "bigquery, STRING, false, __nu",
        "redshift, VARCHAR(65535), true, __do",
        "synapse, NVARCHAR(450), true, __fl"
    })
    void aNumericKeyIsText(String type, String key, boolean padded, String fractions) {
        Dialect dialect = Connectors.of(type).dialect();

        assertThat(dialect.mapKey(List.of(POSTGRES.parse("numeric(5,2)"), POSTGRES.parse("float8"))))
                .extracting(DataType::sql)
                .containsOnly(key);
        assertThat(dialect.mapKey(List.of(Connectors.of("mysql").dialect().parse("decimal(5,2)")))
                        .get(0)
                        .sql())
                .endsWith("(5,2)");
        assertThat(dialect.ignoresTrailingSpaces()).isEqualTo(padded);
        assertThat(Variants.suffix(POSTGRES.parse("float8"), dialect)).isEqualTo(fractions);
    }

    @ParameterizedTest
    @CsvSource({
        "redshift, text, 61, 65535",
        "synapse, text, 7, 65535",
        "synapse, text, 307, 100",
        "synapse, integer, 792, 4",
        "synapse, 'numeric(38,0)', 468, 1"
    })
    void aRowThatCouldNotBeLoadedDoesNotFit(String type, String column, int most, int length) {
        Dialect dialect = Connectors.of(type).dialect();
        IntPredicate fits = cells -> dialect.loadFit(Collections.nCopies(cells, dialect.map(POSTGRES.parse(column))))
                .test(Row.of(Collections.nCopies(cells, "1".repeat(length))));

        assertThat(fits.test(most)).isTrue();
        assertThat(fits.test(most + 1)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"snowflake", "bigquery", "redshift", "synapse"})
    void theManualsTableIsWhatTheDialectDoes(String type) throws IOException {
        String page = Files.readString(Path.of("../../docs/destinations", type + ".md"));

        assertThat(Pattern.compile("(?m)^\\| `(.*)` \\| `(.*)` \\|$")
                        .matcher(page)
                        .results())
                .hasSizeGreaterThan(15)
                .allSatisfy(row -> assertThat(Connectors.of(type)
                                .dialect()
                                .map(POSTGRES.parse(row.group(1)))
                                .sql())
                        .isEqualTo(row.group(2)));
    }

    @ParameterizedTest
    @CsvSource({"note, 1024", ", 16384"})
    void aCommentThatBigQueryWouldRefuseIsNotCarried(String column, int most) {
        IntFunction<String> objection = length -> Connectors.of("bigquery")
                .dialect()
                .objects()
                .objection(CommentsOnly.comment(new TableName("shop", "orders"), column, "x".repeat(length))
                        .findFirst()
                        .orElseThrow());

        assertThat(objection.apply(most)).isNull();
        assertThat(objection.apply(most + 1)).contains("at most " + most + " characters");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 17, 100, 10_000})
    void bigQueryBatchesMoreToStayWithinItsLoadsADay(long tables) {
        Duration interval = Connectors.of("bigquery").dialect().commitInterval(Duration.ofMinutes(1), tables);

        assertThat(2 * tables * Duration.ofDays(1).toMillis() / interval.toMillis())
                .isLessThanOrEqualTo(50_000);
        assertThat(interval.equals(Duration.ofMinutes(1))).isEqualTo(tables <= 17);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        snowflake://me@acme                                        | needs a user and a database
        snowflake://me@acme/db?private_key_file=/etc/passwd        | private_key_file is not known
        snowflake://me@acme/db?ssl=off                             | any other machine
        snowflake://me@acme/db?externalVolume=v                    | is for tableFormat=iceberg
        snowflake://me:a-secret@acme/db?workloadIdentityProvider=AWS | mixes ways to sign in
        bigquery://acme/sales                                      | as the destination's schema
        bigquery://acme?endpoint=https://example.invalid           | under googleapis.com
        redshift://me:a-secret@host/db?sslmode=disable             | verify-full or verify-ca
        redshift://me:a-secret@host/db?iamRole=x'y                 | a role's ARN
        redshift://me:a-secret@host/db                             | staging has the wrong form. Write s3://
        synapse://host.example.invalid/db                          | sent only to a host under
        synapse://me@host/db                                       | give passwordFrom
        synapse://me:a-secret?x@host/db                            | not of the form synapse://
        """)
    void aUrlThatCannotWorkIsRefusedWithItsFix(String url, String words) {
        assertThatThrownBy(() -> Engine.check(new Endpoint(url.substring(0, url.indexOf(':')), url, null, null)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("a-secret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "snowflake://me@acme/db?workloadIdentityProvider=AWS",
                "bigquery://acme",
                "redshift://me@one.abc.eu-west-1.redshift.amazonaws.com/db",
                "synapse://acme.sql.azuresynapse.net/db"
            })
    void theProcessesOwnIdentityIsNotUsedUnlessItIsLent(String url) {
        String type = url.substring(0, url.indexOf(':'));
        ObjectStore store = new ObjectStore(
                type.equals("redshift") ? "s3://staging" : "https://acme.blob.core.windows.net/staging",
                null,
                null,
                null,
                false);
        try (DatabaseClient client = Connectors.of(type).open(new Endpoint(type, url, null, null, store))) {
            assertThatThrownBy(client::describe).hasMessageContaining("may not use this process's cloud identity");
        }
    }
}
