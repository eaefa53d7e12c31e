package dev.schemahold.connectors.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.jdbcsource.Failures;
import dev.schemahold.connectors.jdbcsource.Fakes;
import dev.schemahold.connectors.jdbcsource.TlsServer;
import dev.schemahold.connectors.jdbcsource.dialect.CatalogColumn;
import dev.schemahold.connectors.jdbcsource.dialect.LateCommits;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.ServerReport;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlServerDialectTest {
    private static final TableName TABLE = new TableName("dbo", "a]b");

    private final Connector connector = new SqlServerConnector();
    private final SqlServerDialect dialect =
            new SqlServerDialect(new Endpoint("sqlserver", "sqlserver://app@127.0.0.1:1/shop", null, null));
    private final List<String> statements = new ArrayList<>();

    private Session session(Map<String, Object> answers) {
        return Fakes.session(dialect.server(), answers, statements);
    }

    @Test
    void theLoginIsSentOnlyToAServerWhoseCertificateAndNameAreTrusted(@TempDir Path directory)
            throws IOException, GeneralSecurityException {
        try (TlsServer right = new TlsServer(directory, "ip:127.0.0.1", Prelogin::new);
                TlsServer misnamed = new TlsServer(directory, "dns:other.invalid", Prelogin::new)) {
            String url = "sqlserver://app:replaced@127.0.0.1:%d/shop";

            assertThat(List.of(
                            Failures.connecting(connector, url.formatted(right.port()), null),
                            Failures.connecting(connector, url.formatted(right.port()), misnamed.authority()),
                            Failures.connecting(connector, url.formatted(misnamed.port()), misnamed.authority())))
                    .allSatisfy(failure ->
                            assertThat(failure).startsWith("InvalidConnection").contains("not trusted", "tls.caFrom"));
            assertThat(right.heard()).isEmpty();
            assertThat(misnamed.heard()).isEmpty();

            assertThat(Failures.connecting(connector, url.formatted(right.port()), right.authority()))
                    .startsWith("Unreachable");
            assertThat(right.heard())
                    .isNotEmpty()
                    .allSatisfy(login -> assertThat(login).containsSequence(scrambled(Failures.SECRET)));
        }
    }

    /** As a login packet has a password. */
    private static byte[] scrambled(String password) {
        byte[] bytes = password.getBytes(UTF_16LE);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (((bytes[i] & 0x0f) << 4 | (bytes[i] & 0xf0) >> 4) ^ 0xa5);
        }
        return bytes;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sqlserver://app@127.0.0.1:1 | names no database",
                "sqlserver://127.0.0.1:1/shop | names no user",
                "sqlserver://app@127.0.0.1:1,127.0.0.1:2/shop | several hosts",
                "sqlserver://app@127.0.0.1:1/shop?sslmode=prefer | verify-full, require, disable",
                "sqlserver://app@127.0.0.1:1/shop?socketFactoryClass=hunter2 | socketFactoryClass is not allowed",
                "jdbc:sqlserver://127.0.0.1:1;password=hunter2 | sqlserver://USER:PASSWORD@HOST:1433/DATABASE"
            })
    void aBadUrlIsRefusedWithItsCause(String url, String words) {
        assertThat(Failures.connecting(connector, url, null))
                .startsWith("InvalidConnection")
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "18456 | AuthenticationFailed | Check the user",
                "4060 | InvalidConnection | Correct the URL",
                "229 | PermissionDenied | Run: GRANT IT",
                "208 | TableMissing | remove its stream",
                "3952 | ServerNotPrepared | ALTER DATABASE [shop] SET ALLOW_SNAPSHOT_ISOLATION ON",
                "3961 | LockTimeout | tried again",
                "40613 | Unreachable | not available",
                "50000 | StatementFailed | (error 50000)"
            })
    void anErrorSaysWhatToDoAndQuotesNothing(int code, String reason, String words) {
        assertThat(Failures.answering(dialect.server(), "S0001", code, ""))
                .startsWith(reason)
                .contains(words);
    }

    @Test
    void whatTheLogLacksIsListedWithItsStatement() {
        Map<String, Object> answers = new HashMap<>(Map.of(
                "is_cdc_enabled",
                List.of("0"),
                "snapshot_isolation_state",
                List.of("0"),
                "ProductVersion",
                List.of("16.0.1")));
        assertThat(dialect.describe(session(answers)).logProblems())
                .extracting(Problem::message)
                .satisfiesExactly(
                        first -> assertThat(first).endsWith("ALLOW_SNAPSHOT_ISOLATION ON"),
                        second -> assertThat(second).endsWith("USE [shop]; EXEC sys.sp_cdc_enable_db"));

        answers.putAll(Map.of(
                "is_cdc_enabled",
                List.of("1"),
                "snapshot_isolation_state",
                List.of("1"),
                "max_lsn",
                List.of("0000002a00000ff80003")));
        assertThat(dialect.describe(session(answers))).isEqualTo(new ServerReport("SQL Server 16.0.1", List.of()));
    }

    @Test
    void aSnapshotTakesItsPositionBeforeItsFirstRead() {
        try (Session session = session(Map.of("max_lsn", List.of("2a"), "TOP (1)", List.of()))) {
            assertThat(dialect.begin(session, TABLE, true).position()).isEqualTo("2a");
        }

        assertThat(statements.subList(1, statements.size()))
                .containsExactly(
                        "SET TRANSACTION ISOLATION LEVEL SNAPSHOT",
                        "SELECT TOP (1) 1 FROM [dbo].[a]]b]",
                        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }

    @Test
    void aColumnThatMayBeComputedFromAMaskedOneIsNotRead() {
        Session session = session(Map.of(
                "sys.columns",
                List.of(
                        column("id", Map.of()),
                        column("pay", Map.of("masked", 1)),
                        column("yearly", Map.of("expression", "([pay]*(12))")),
                        column("hidden", Map.of("expression", "")),
                        column("next", Map.of("expression", "([id]+(1))")),
                        column("other", Map.of("table_name", "u", "expression", "")))));

        assertThat(dialect.catalog().columns(session, List.of(TABLE)))
                .hasSize(6)
                .filteredOn(column -> column.codec().unreadable() != null)
                .allSatisfy(column ->
                        assertThat(column.codec().unreadable().remedy()).endsWith("GRANT UNMASK TO [app]"))
                .extracting(CatalogColumn::name)
                .containsExactly("pay", "yearly", "hidden");
    }

    private static Map<String, Object> column(String name, Map<String, Object> more) {
        Map<String, Object> row = new HashMap<>(Map.of(
                "schema_name", "dbo", "table_name", "t", "column_name", name, "type_name", "int", "column_id", name));
        row.putAll(more);
        return row;
    }

    @Test
    void statementsAreListedBeforeTheTransactionsThatHaveWritten() {
        Session session = session(Map.of(
                "Updateability", List.of("READ_WRITE"), "dm_exec_requests", List.of("7"), "dm_tran", List.of("8")));

        assertThat(((LateCommits.Listed) dialect.lateCommits()).open().apply(session))
                .containsExactlyInAnyOrder("7", "8");
        assertThat(statements).last().asString().contains("dm_tran").doesNotContain("dm_exec_requests");
    }

    @Test
    void aCursorIsRefusedWhereOpenTransactionsCannotBeSeen() {
        LateCommits.Listed listed = (LateCommits.Listed) dialect.lateCommits();

        assertThat(Failures.of(() -> listed.open().apply(session(Map.of("Updateability", List.of("READ_ONLY"))))))
                .contains("at the primary");
        assertThat(Failures.of(() -> listed.open()
                        .apply(session(Map.of(
                                "Updateability",
                                List.of("READ_WRITE"),
                                "dm_exec_requests",
                                List.of(),
                                "dm_tran",
                                new SQLException("", "S0001", 300))))))
                .contains("GRANT VIEW SERVER STATE TO [app]");
    }
}
