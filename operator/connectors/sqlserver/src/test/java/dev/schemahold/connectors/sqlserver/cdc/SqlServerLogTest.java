package dev.schemahold.connectors.sqlserver.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.debezium.Placeholder;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.debezium.Vendor;
import dev.schemahold.connectors.embedded.ExactSettings;
import dev.schemahold.connectors.embedded.engine.EngineRun;
import dev.schemahold.connectors.jdbcsource.Failures;
import dev.schemahold.connectors.jdbcsource.Fakes;
import dev.schemahold.connectors.jdbcsource.session.Server;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.connectors.sql.shape.Identities;
import dev.schemahold.connectors.sqlserver.SqlServerDialect;
import dev.schemahold.connectors.sqlserver.SqlServerTypes;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import io.debezium.config.Configuration;
import io.debezium.connector.sqlserver.Lsn;
import io.debezium.connector.sqlserver.SqlServerConnectorConfig;
import io.debezium.connector.sqlserver.SqlServerOffsetContext;
import io.debezium.connector.sqlserver.SqlServerValueConverters;
import io.debezium.connector.sqlserver.TxLogPosition;
import io.debezium.relational.Column;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** No SQL Server is at hand. These use the connector's own classes, and answers as Microsoft's manual describes them. */
class SqlServerLogTest {
    private static final TableName TABLE = new TableName("dbo", "t");
    private static final String EARLY = "0000002A00000AB00003";
    private static final String LATE = "0000002A00000AC00001";

    private final SqlServerDialect dialect =
            new SqlServerDialect(new Endpoint("sqlserver", "sqlserver://app@127.0.0.1:1/shop", null, null));
    private final SqlServerLog log = new SqlServerLog(dialect);
    private final SourceTable table = Identities.first(
            new Definition(
                    TABLE,
                    List.of(
                            new Definition.Field("id", type("int", 0, 0)),
                            new Definition.Field("x", type("xml", 0, 0))),
                    List.of("id")),
            new TreeSet<>());
    private final Map<String, String> settings = ExactSettings.of(log, session(Map.of()), List.of(table));
    private final SqlServerConnectorConfig config = new SqlServerConnectorConfig(wired());

    private Session session(Map<String, Object> answers) {
        return Fakes.session(dialect.server(), answers, new ArrayList<>());
    }

    private static DataType type(String name, int precision, int scale) {
        return SqlServerTypes.codec(new SqlServerTypes.Declared(
                        name,
                        name.endsWith("char") ? 2 * precision : precision,
                        precision,
                        scale,
                        "Latin1_General_CI_AS"))
                .type();
    }

    private Configuration wired() {
        return Configuration.from(EngineRun.wiring("run")).merge(Configuration.from(settings));
    }

    /** The capture instance 7 of the table, with changes from this LSN on. */
    private Map<String, Object> captured(String start, String known) {
        return Map.of(
                "is_cdc_enabled", List.of("1"),
                "COUNT(*)", List.of(known),
                "OBJECT_ID('cdc", List.of("5"),
                "partition_switch", List.of(List.of("dbo", "t", "7", "dbo_t_CT", start, "0")),
                "is_column_set", List.of(),
                "captured_columns", List.of("7/id"));
    }

    @Test
    void theConnectorAcceptsItsSettingsAndSkipsNothing() {
        assertThat(wired().validate(SqlServerConnectorConfig.ALL_FIELDS).values())
                .allSatisfy(value -> assertThat(value.errorMessages()).isEmpty());
        assertThat(config.getSkippedOperations()).isEmpty();
        assertThat(config.isLogPositionCheckEnabled()).isFalse();
        assertThat(config.getDataQueryMode()).isEqualTo(SqlServerConnectorConfig.DataQueryMode.DIRECT);
        assertThat(config.getEventConvertingFailureHandlingMode().getValue()).isEqualTo("fail");
        assertThat(config.getTableFilters()
                        .dataCollectionFilter()
                        .isIncluded(new io.debezium.relational.TableId("shop", "dbo", "t")))
                .isTrue();
        assertThat(config.getColumnFilter().matches("shop", "dbo", "t", "id")).isTrue();
        assertThat(config.getColumnFilter().matches("shop", "dbo", "t", "x")).isFalse();
    }

    @Test
    void theConnectorConnectsAsTheSourceDoes() {
        Server refusing = Fakes.refusing(dialect.server(), new SQLException("", "S0001", 18_456));
        try (Sessions sessions = new Sessions(refusing);
                EngineRun run = new EngineRun(settings, log.offset(EARLY), List.of(), sessions, log::diagnose)) {
            assertThat(Failures.of(() -> Stream.generate(() -> run.poll(Duration.ofSeconds(1)))
                            .limit(60)
                            .forEach(batch -> {})))
                    .startsWith("AuthenticationFailed");
        }
    }

    @Test
    void aPositionPassesThroughTheConnectorsOffsetAndNeverGoesBack() {
        SqlServerOffsetContext offset = new SqlServerOffsetContext.Loader(config).load(log.offset(EARLY));
        assertThat(offset.getChangePosition().getCommitLsn().toString()).isEqualTo("0000002a:00000ab0:0003");
        assertThat(log.advance(LATE, new SourceRecord(Map.of(), offset.getOffset(), "", null, null)))
                .isEqualTo(LATE);

        offset.setChangePosition(TxLogPosition.valueOf(Lsn.valueOf(LATE), Lsn.valueOf(EARLY)), 1);
        assertThat(log.advance(EARLY, new SourceRecord(Map.of(), offset.getOffset(), "", null, null)))
                .isEqualTo(LATE);
        assertThat(log.form().write(LATE)).isEqualTo("{\"commit\":\"" + LATE + "\"}");
        assertThat(log.visibleIn(EARLY)).accepts(EARLY).rejects(LATE);
    }

    @Test
    void cleanupPastThePositionOrARestoreLosesTheLog() {
        Map<TableName, String> entered = Map.of(TABLE, EARLY + "7");
        assertThat(Failures.of(() -> log.requireLog(session(captured(LATE, "1")), EARLY, entered)))
                .startsWith("LogLost")
                .contains("cleanup");
        assertThat(Failures.of(() -> log.requireLog(session(captured(EARLY, "0")), EARLY, entered)))
                .startsWith("LogLost")
                .contains("restored");
        org.assertj.core.api.Assertions.assertThatNoException().isThrownBy(() -> {
            log.requireLog(session(captured(LATE, "1")), LATE, entered);
            log.requireLog(session(captured(LATE, "1")), EARLY, Map.of(TABLE, LATE + "7"));
        });
    }

    @Test
    void aTableOrAColumnThatIsNotCapturedGetsTheStatement() {
        assertThat(log.refusals(
                                session(Map.of("OBJECT_ID('cdc", List.of("0"), "is_column_set", List.of())),
                                List.of(table))
                        .get(TABLE)
                        .message())
                .contains("sp_cdc_enable_table @source_schema = N'dbo', @source_name = N't'");
        assertThat(log.refusals(session(captured(EARLY, "1")), List.of(table))
                        .get(TABLE)
                        .message())
                .contains("lacks x", "@capture_instance");
    }

    @Test
    void aTableWithAColumnSetIsRefused() {
        Map<String, Object> answers = new HashMap<>(captured(EARLY, "1"));
        answers.put("is_column_set", List.of(List.of("dbo", "t")));
        assertThat(log.refusals(session(answers), List.of(table)).get(TABLE).message())
                .contains("has a column set");
    }

    @Test
    void aCheckWaitsForTheCaptureJobAndThenForTheLastChange() {
        Map<String, Object> answers = new HashMap<>(captured(EARLY, "1"));
        answers.putAll(Map.of(
                "varchar(23)", List.of("2026-01-01 00:00:00.000"),
                "dm_cdc_log_scan_sessions", List.of("behind"),
                "fn_cdc_get_max_lsn(), 2", List.of(LATE),
                "MAX(lsn)", List.of(EARLY)));
        CaptureHead head =
                new CaptureHead(() -> session(answers), new CaptureInstances(dialect.syntax(), "app"), List.of(TABLE));
        assertThat(head.reachedAt(EARLY, 0)).isEmpty();
        answers.put("dm_cdc_log_scan_sessions", List.of("stopped"));
        assertThat(Failures.of(() -> head.reachedAt(EARLY, 0).orElseThrow())).contains("sp_cdc_start_job");
        answers.put("dm_cdc_log_scan_sessions", List.of("passed"));
        assertThat(head.reachedAt("0".repeat(20), 0)).isEmpty();
        assertThat(head.reachedAt(EARLY, 0)).contains(LATE);
    }

    /** What arrives of a value that the driver gives the connector; null when its row is to be read from the table. */
    private @Nullable String carried(String name, int jdbcType, int precision, int scale, Object value) {
        SqlServerValueConverters converters = new SqlServerValueConverters(
                config.getDecimalMode(), config.getTemporalPrecisionMode(), config.binaryHandlingMode());
        Column column = Column.editor()
                .name("c")
                .type(name)
                .jdbcType(jdbcType)
                .length(precision)
                .scale(scale)
                .optional(true)
                .create();
        Schema schema = converters
                .schemaBuilder(column)
                .optional()
                .parameter("__debezium.source.column.type", name.toUpperCase(Locale.ROOT))
                .parameter("__debezium.source.column.length", Integer.toString(precision))
                .build();
        Struct image = new Struct(SchemaBuilder.struct().field("c", schema).build())
                .put(
                        "c",
                        converters.converter(column, new Field("c", 0, schema)).convert(value));
        RowDecoder decoder = new RowDecoder(image.schema(), Vendor.SQLSERVER, Placeholder.DEFAULT);
        DataType type = type(name, precision, scale);
        assertThat(log.carries(type)).isTrue();
        assertThat(decoder.columns().get(0).loss()).isNull();
        return log.fit(decoder.columns().get(0), type)
                .fit(decoder.row(image, false).required(0));
    }

    @Test
    void valuesArriveAsASnapshotGivesThem() {
        assertThat(carried("bit", Types.BIT, 1, 0, true)).isEqualTo("t");
        assertThat(carried("tinyint", Types.TINYINT, 3, 0, (short) 255)).isEqualTo("255");
        assertThat(carried("bigint", Types.BIGINT, 19, 0, Long.MIN_VALUE)).isEqualTo("-9223372036854775808");
        assertThat(carried("decimal", Types.DECIMAL, 38, 37, new BigDecimal("1." + "0".repeat(36) + "1")))
                .isEqualTo("1." + "0".repeat(36) + "1");
        assertThat(carried("money", Types.DECIMAL, 19, 4, new BigDecimal("-922337203685477.5808")))
                .isEqualTo("-922337203685477.5808");
        assertThat(carried("real", Types.REAL, 24, 0, 0.1f)).isEqualTo("0.1");
        assertThat(carried("float", Types.DOUBLE, 53, 0, 1e-300)).isEqualTo("1e-300");
        assertThat(carried("date", Types.DATE, 10, 0, java.sql.Date.valueOf("9999-12-31")))
                .isEqualTo("9999-12-31");
        assertThat(carried("time", Types.TIME, 16, 7, Timestamp.valueOf("1900-01-01 23:59:59.9999999")))
                .isEqualTo("23:59:59.9999999");
        assertThat(carried("datetime", Types.TIMESTAMP, 23, 3, Timestamp.valueOf("1753-01-01 00:00:00.003")))
                .isEqualTo("1753-01-01 00:00:00.003");
        assertThat(carried("datetime2", Types.TIMESTAMP, 27, 7, Timestamp.valueOf("9999-12-31 23:59:59.9999999")))
                .isEqualTo("9999-12-31 23:59:59.9999999");
        assertThat(carried("nvarchar", Types.NVARCHAR, 8, 0, "é😀 ")).isEqualTo("é😀 ");
        assertThat(carried("nchar", Types.NCHAR, 3, 0, "a  ")).isEqualTo("a  ");
        assertThat(carried("varbinary", Types.VARBINARY, 2, 0, new byte[] {0, -1}))
                .isEqualTo("\\x00ff");
        assertThat(carried("uniqueidentifier", Types.CHAR, 36, 0, "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"))
                .isEqualTo("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    }

    @Test
    void aValueThatTheDriverMayHaveMovedIsReadFromTheTable() {
        assertThat(carried("date", Types.DATE, 10, 0, java.sql.Date.valueOf("1582-10-10")))
                .isNull();
        DataType stamp = type("datetime2", 27, 7);
        ValueFit inParis = SqlServerValues.fit(stamp, stamp, ZoneId.of("Europe/Paris"));
        assertThat(inParis.fit("2024-03-31 03:30:00")).isNull();
        assertThat(inParis.fit("2024-03-31 04:00:00")).isNotNull();
        assertThat(Stream.of(
                        "datetimeoffset", "xml", "text", "ntext", "image", "hierarchyid", "geography", "sql_variant"))
                .noneMatch(name -> log.carries(type(name, 16, 7)));
    }
}
