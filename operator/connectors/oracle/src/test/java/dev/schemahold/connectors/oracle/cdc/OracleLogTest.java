package dev.schemahold.connectors.oracle.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.debezium.Placeholder;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.debezium.Vendor;
import dev.schemahold.connectors.embedded.ExactSettings;
import dev.schemahold.connectors.embedded.engine.EngineRun;
import dev.schemahold.connectors.embedded.engine.StoredSchemaHistory;
import dev.schemahold.connectors.jdbcsource.Failures;
import dev.schemahold.connectors.jdbcsource.Fakes;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.oracle.OracleDialect;
import dev.schemahold.connectors.oracle.OracleTypes;
import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.connectors.sql.shape.Identities;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.type.DataType;
import io.debezium.config.Configuration;
import io.debezium.connector.oracle.OracleConnection;
import io.debezium.connector.oracle.OracleConnector;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.OracleDatabaseSchema;
import io.debezium.connector.oracle.OracleDefaultValueConverter;
import io.debezium.connector.oracle.OracleOffsetContext;
import io.debezium.connector.oracle.OraclePartition;
import io.debezium.connector.oracle.OracleTaskContext;
import io.debezium.connector.oracle.OracleValueConverters;
import io.debezium.connector.oracle.StreamingAdapter;
import io.debezium.connector.oracle.logminer.parser.LogMinerDmlParser;
import io.debezium.converters.custom.CustomConverterServiceProvider;
import io.debezium.pipeline.spi.Offsets;
import io.debezium.relational.TableId;
import io.debezium.schema.SchemaChangeEvent;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import oracle.sql.CharacterSet;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** No Oracle is at hand. These use the connector's own classes, and answers as Oracle's manual describes them. */
public final class OracleLogTest {
    private static final TableName TABLE = new TableName("APP", "T");
    private static final TableId ID = new TableId("SHOP", "APP", "T");
    private static final OracleLog.Position AT = new OracleLog.Position("90", "100:1:0a001b00", "1");
    private static final Map<String, Object> PLUGGABLE =
            Map.of("CON_ID", List.of("SHOP"), "common", List.of("YES"), "SELECT name", List.of("ORCL"));
    private static final String DDL = """
            CREATE TABLE "APP"."T" ("ID" NUMBER(10,0) NOT NULL ENABLE, "N" NUMBER, "P" NUMBER(12,2) DEFAULT 5, "F" FLOAT(126), "C" CHAR(3),
              "V" NVARCHAR2(9), "R" RAW(2), "D" DATE, "S" TIMESTAMP (9), PRIMARY KEY ("ID") USING INDEX ENABLE,
              SUPPLEMENTAL LOG DATA (ALL) COLUMNS) ;""";
    private static final List<DataType> TYPES = List.of(
            type("NUMBER", 22, 10, 0),
            type("NUMBER", 22, null, null),
            type("NUMBER", 22, 12, 2),
            type("FLOAT", 22, 126, null),
            type("CHAR", 3, null, null),
            type("NVARCHAR2", 9, null, null),
            type("RAW", 2, null, null),
            type("DATE", 7, null, null),
            type("TIMESTAMP(9)", 11, null, 9));

    private final OracleDialect dialect =
            new OracleDialect(new Endpoint("oracle", "oracle://app@127.0.0.1:1/shop", null, null));
    private final OracleLog log = new OracleLog(dialect);

    /** Hands over the settings that the engine has given it, and keeps its run open until it is told to end. */
    public static final class Paused extends OracleConnector {
        static final BlockingQueue<Map<String, String>> STARTED = new LinkedBlockingQueue<>();
        static final CompletableFuture<Config> END = new CompletableFuture<>();

        @Override
        public Config validate(Map<String, String> settings) {
            STARTED.add(settings);
            return END.join();
        }
    }

    @AfterAll
    static void endPausedRuns() {
        Paused.END.cancel(false);
    }

    private static DataType type(String name, int length, @Nullable Integer precision, @Nullable Integer scale) {
        return OracleTypes.codec(new OracleTypes.Declared(name, length, precision, scale))
                .type();
    }

    private static SourceTable table(String column, DataType type) {
        return Identities.first(
                new Definition(TABLE, List.of(new Definition.Field(column, type)), List.of(), true), new TreeSet<>());
    }

    private Session session(Map<String, Object> answers) {
        return Fakes.session(dialect.server(), answers, new ArrayList<>());
    }

    private Map<String, String> settings(DataType type) {
        return ExactSettings.of(log, session(PLUGGABLE), List.of(table("X", type)));
    }

    private OracleConnectorConfig config(DataType type) {
        Configuration wired = Configuration.from(EngineRun.wiring("run")).merge(Configuration.from(settings(type)));
        assertThat(wired.validate(OracleConnectorConfig.ALL_FIELDS).values())
                .allSatisfy(value -> assertThat(value.errorMessages()).isEmpty());
        return new OracleConnectorConfig(wired);
    }

    @Test
    void theConnectorAcceptsItsSettingsAndSkipsNothing() {
        OracleConnectorConfig plain = config(TYPES.get(0));
        assertThat(plain.getSkippedOperations()).isEmpty();
        assertThat(plain.getLogMiningTransactionRetention()).isZero();
        assertThat(plain.getPdbName()).isEqualTo("SHOP");
        assertThat(plain.getLogMiningStrategy()).isEqualTo(OracleConnectorConfig.LogMiningStrategy.HYBRID);
        assertThat(config(type("CLOB", 4000, null, null)).isLobEnabled()).isTrue();
        assertThat(config(type("VARCHAR2", 32_767, null, null)).isLobEnabled()).isTrue();
    }

    @Test
    void theConnectorConnectsAsTheSourceDoes() {
        try (Sessions sessions = new Sessions(Fakes.refusing(dialect.server(), new SQLException("", "72000", 1017)));
                EngineRun run =
                        new EngineRun(settings(TYPES.get(0)), log.offset(AT), List.of(), sessions, log::diagnose)) {
            assertThat(Failures.of(() -> Stream.generate(() -> run.poll(Duration.ofSeconds(1)))
                            .limit(60)
                            .forEach(batch -> {})))
                    .startsWith("AuthenticationFailed");
        }
    }

    private OracleOffsetContext offset(OracleConnectorConfig config) {
        return (OracleOffsetContext)
                config.getAdapter().getOffsetContextLoader().load(log.offset(AT));
    }

    @Test
    void aPositionPassesThroughTheConnectorsOffset() {
        OracleOffsetContext offset = offset(config(TYPES.get(0)));
        assertThat(offset.isInitialSnapshotRunning()).isFalse();
        assertThat(log.advance(
                        new OracleLog.Position("5", "", "1"),
                        new SourceRecord(Map.of(), offset.getOffset(), "", null, null)))
                .isEqualTo(AT);
        assertThat(log.form().write(AT))
                .isEqualTo("{\"scn\":\"90\",\"commits\":\"100:1:0a001b00\",\"resetlogs\":\"1\"}");
        assertThat(log.visibleIn("100")).accepts("99/a", "100/a").rejects("1000/a");
        assertThat(OracleLog.after("99").reachedAt(AT, 0)).contains(AT);
        assertThat(OracleLog.after("100").reachedAt(AT, 0)).isEmpty();
    }

    @Test
    void aRestoreOrAMissingArchiveLosesTheLog() {
        assertThat(Failures.of(() -> log.requireLog(session(Map.of("resetlogs", List.of("80"))), AT, Map.of())))
                .startsWith("LogLost");
        assertThat(log.diagnose(new io.debezium.connector.oracle.logminer.LogFileNotFoundException("").toString()))
                .map(Failure::reason)
                .contains(Reason.LOG_LOST);
    }

    @Test
    void aTableThatLogMinerWouldShowInPartIsRefused() {
        BiFunction<SourceTable, List<String>, String> refusal = (table, logging) -> Optional.ofNullable(log.refusals(
                                session(Map.of(
                                        "all_log_groups",
                                        List.of(List.of("APP", "T", "7", logging.get(0), logging.get(1))))),
                                List.of(table))
                        .get(TABLE))
                .map(Problem::message)
                .orElse("none");
        SourceTable plain = table("X", TYPES.get(0));
        assertThat(refusal.apply(plain, List.of("SYS_C1", "YES"))).isEqualTo("none");
        assertThat(refusal.apply(plain, List.of("-", "YES")))
                .endsWith("ALTER TABLE \"APP\".\"T\" ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS");
        assertThat(refusal.apply(plain, List.of("SYS_C1", "NO"))).endsWith("FORCE LOGGING");
        assertThat(refusal.apply(table("X".repeat(31), TYPES.get(0)), List.of("SYS_C1", "YES")))
                .contains("more than 30");
        assertThat(refusal.apply(table("X", type("JSON", 8200, null, null)), List.of("SYS_C1", "YES")))
                .contains("X is JSON");
    }

    /** A run with this history, and the schema that the connector recovers from it. */
    private record Recovered(EngineRun run, OracleConnectorConfig config, OracleDatabaseSchema schema) {}

    private Recovered recover(String history) throws InterruptedException {
        Map<String, String> settings = new HashMap<>(settings(TYPES.get(0)));
        settings.put("connector.class", Paused.class.getName());
        EngineRun run = new EngineRun(
                settings, log.offset(AT), List.of(history), new Sessions(dialect.server()), log::diagnose);
        Configuration given = Configuration.from(requireNonNull(Paused.STARTED.poll(1, TimeUnit.MINUTES)));
        OracleConnectorConfig config = new OracleConnectorConfig(given);
        OracleConnection unconnected = new OracleConnection(config, false) {
            @Override
            public CharacterSet getNationalCharacterSet() {
                return CharacterSet.make(CharacterSet.AL16UTF16_CHARSET);
            }

            @Override
            public CharacterSet getDatabaseCharacterSet() {
                return CharacterSet.make(CharacterSet.AL32UTF8_CHARSET);
            }
        };
        OracleValueConverters converters = new OracleValueConverters(config, unconnected);
        OracleDatabaseSchema schema = new OracleDatabaseSchema(
                config,
                converters,
                new OracleDefaultValueConverter(converters, unconnected),
                config.schemaNameAdjuster(),
                config.getTopicNamingStrategy(OracleConnectorConfig.TOPIC_NAMING_STRATEGY),
                StreamingAdapter.TableNameCaseSensitivity.SENSITIVE,
                false,
                new CustomConverterServiceProvider().createService(given, config.getServiceRegistry()),
                new OracleTaskContext(given, config));
        schema.recover(Offsets.of(new OraclePartition(config.getLogicalName(), "SHOP"), offset(config)));
        return new Recovered(run, config, schema);
    }

    /** What arrives of the values that the connector takes from LogMiner's SQL; {@code doubt} where the row is to be read from the table. */
    private List<String> carried(OracleDatabaseSchema schema, @Nullable Object... values) {
        Struct image = schema.schemaFor(ID).valueFromColumnData(values);
        RowDecoder decoder = new RowDecoder(image.schema(), Vendor.ORACLE, Placeholder.DEFAULT);
        Row row = decoder.row(image, false);
        assertThat(decoder.columns()).allMatch(column -> column.loss() == null);
        assertThat(TYPES).allMatch(log::carries);
        return IntStream.range(0, row.size())
                .mapToObj(i -> row.isNull(i)
                        ? "NULL"
                        : requireNonNullElse(
                                log.fit(decoder.columns().get(i), TYPES.get(i)).fit(row.required(i)), "doubt"))
                .toList();
    }

    @Test
    void textThatSpellsACallIsNeitherEvaluatedNorTakenForNull() throws InterruptedException {
        Recovered recovered = recover(StoredSchemaHistory.creating(TABLE, DDL));
        BiFunction<String, String, List<String>> mined = (plain, national) -> carried(
                        recovered.schema(),
                        new LogMinerDmlParser(recovered.config())
                                .parse(
                                        "insert into \"APP\".\"T\"(\"ID\",\"C\",\"V\") values ('1'," + plain + ","
                                                + national + ");",
                                        recovered.schema().tableFor(ID))
                                .getNewValues())
                .subList(4, 6);

        for (String constant :
                List.of("'EMPTY_CLOB()'", "'LM_EMPTY_STRING'", "'HEXTORAW(''41'')'", "'UNISTR(''a'')'")) {
            assertThat(mined.apply(constant, constant)).containsOnly(MinedText.DOUBT);
        }
        assertThat(mined.apply("'UNISTR(''\\00E9'')'", "UNISTR('\\00E9') || UNISTR('a')"))
                .containsOnly(MinedText.DOUBT);
        assertThat(mined.apply("'o''k'", "UNISTR('\\00E9'') || $\\005C0041')"))
                .containsExactly("o'k", "é') || $\\0041");
        assertThat(mined.apply("NULL", "UNISTR('" + "\\00E9a".repeat(1000) + "')"))
                .containsExactly("NULL", "éa".repeat(1000));
    }

    @Test
    void valuesArriveAsASnapshotGivesThemUnderTheStoredHistory() throws InterruptedException {
        Recovered first = recover(StoredSchemaHistory.creating(TABLE, DDL));
        OracleOffsetContext altered = offset(first.config());
        altered.event(ID, Instant.EPOCH);
        first.schema()
                .applySchemaChange(SchemaChangeEvent.ofAlter(
                        new OraclePartition(first.config().getLogicalName(), "SHOP"),
                        altered,
                        "SHOP",
                        "APP",
                        "ALTER",
                        first.schema().tableFor(ID)));
        for (Recovered each : List.of(first, recover(first.run().history("ALTER")))) {
            assertThat(carried(
                            each.schema(),
                            "9999999999",
                            "1.0E+125",
                            "-.5",
                            ".1234567890123456789012345678901234567",
                            "a  ",
                            "UNISTR('\\00E9\\D83D\\DE00')",
                            "HEXTORAW('00ff')",
                            "TO_DATE('9999-12-31 23:59:59', 'YYYY-MM-DD HH24:MI:SS')",
                            "TO_TIMESTAMP('1600-01-01 00:00:00.000000001')"))
                    .containsExactly(
                            "9999999999",
                            "1" + "0".repeat(125),
                            "-0.50",
                            "0.1234567890123456789012345678901234567",
                            "a  ",
                            "é😀",
                            "\\x00ff",
                            "9999-12-31 23:59:59",
                            "1600-01-01 00:00:00.000000001");
            assertThat(carried(
                            each.schema(),
                            "1",
                            null,
                            null,
                            null,
                            null,
                            null,
                            null,
                            "TO_DATE('1500-02-29 00:00:00', 'YYYY-MM-DD HH24:MI:SS')",
                            "TO_TIMESTAMP('4712-01-01 00:00:00.')"))
                    .containsExactly("1", "NULL", "NULL", "NULL", "NULL", "NULL", "NULL", "doubt", "doubt");
        }
    }
}
