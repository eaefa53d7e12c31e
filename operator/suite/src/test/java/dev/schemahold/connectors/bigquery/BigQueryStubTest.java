package dev.schemahold.connectors.bigquery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.connectors.warehouse.HttpStub;
import dev.schemahold.connectors.warehouse.HttpStub.Answer;
import dev.schemahold.connectors.warehouse.Load;
import dev.schemahold.connectors.warehouse.ddl.Clause;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.remote.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Google's real client against answers that we wrote. */
class BigQueryStubTest {
    private static final String KEY = HttpStub.privateKey();
    private static final RemoteDialect DIALECT = new BigQueryConnector().dialect();

    /** What the next jobs meet, before they succeed. */
    private final Deque<Function<JsonNode, Answer>> troubles = new ArrayDeque<>();

    private final Map<String, JsonNode> jobs = new LinkedHashMap<>();
    private final Map<String, JsonNode> own = new LinkedHashMap<>();
    private Answer token = Answer.of(200, "{'access_token': 'dummy-token', 'expires_in': 3600}");
    private JsonNode uploading;

    @AutoClose
    private final HttpStub stub = new HttpStub(this::answer);

    @Test
    void aJobWhoseReplyIsLostIsFoundByItsIdAndNotRunAgain() {
        Session session = open();
        troubles.add(job -> {
            run(job);
            return Answer.LOST;
        });

        assertThat(session.execute("UPDATE t")).isEqualTo(3);
        assertThat(jobs).hasSize(1);
    }

    @Test
    void throttlingAndAnExpiredTokenPass() {
        Session session = open();
        troubles.add(job -> error(403, "rateLimitExceeded", "Slow down"));
        troubles.add(job -> error(401, "authError", "The token has expired"));
        troubles.add(job -> error(503, "backendError", "Try again"));

        assertThat(session.execute("UPDATE t")).isEqualTo(3);
        assertThat(jobs).hasSize(1);
        assertThat(stub.requests)
                .filteredOn(request -> request.path().equals("/token"))
                .hasSize(2);
    }

    @Test
    void aJobThatFailsForAPassingReasonIsRunAgainOnlyOutsideATransaction() {
        Session session = open();
        troubles.add(job -> failed(job, "jobBackendError", "Try again"));
        session.begin();
        troubles.add(job -> failed(job, "jobBackendError", "Try again"));

        assertThatThrownBy(() -> session.execute("UPDATE t"))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.reason()).isEqualTo(Reason.UNREACHABLE));
        session.close();
        assertThat(jobs.values())
                .extracting(job -> job.at("/configuration/query/query").asText())
                .containsExactly("BEGIN TRANSACTION", "CALL BQ.ABORT_SESSION('one')");
    }

    @ParameterizedTest
    @CsvSource({
        "accessDenied, Access Denied: Dataset shop, PERMISSION_DENIED, grants",
        "quotaExceeded, Quota exceeded: load jobs per day, QUOTA_EXCEEDED, raise commitInterval",
        "invalidQuery, Transaction is aborted due to concurrent update against table t, LOCK_TIMEOUT, tried again",
        "invalidQuery, Bad int64 value: a-row-value, STATEMENT_FAILED, in the job schemahold_"
    })
    void aJobThatIsDoneMayHaveFailed(String code, String answer, Reason reason, String words) {
        Session session = open();
        troubles.add(job -> failed(job, code, answer));

        assertThatThrownBy(() -> session.execute("UPDATE t"))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.reason()).isEqualTo(reason))
                .hasMessageContaining(words)
                .hasMessageNotContaining("a-row-value");
    }

    @Test
    void aKeyThatIsRefusedOrIsNoneIsNamed() {
        token = Answer.of(400, "{'error': 'invalid_grant', 'error_description': 'Invalid JWT Signature.'}");

        assertThatThrownBy(this::open)
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.reason()).isEqualTo(Reason.AUTHENTICATION_FAILED))
                .hasMessageContaining("keyFrom")
                .hasMessageNotContaining("PRIVATE");
        for (String key : List.of("{\"type\": \"external_account\"}", "a-secret", "[]", "")) {
            assertThatThrownBy(() -> open(key))
                    .hasMessageContaining("not a service account's key")
                    .hasNoCause();
        }
    }

    @Test
    void aFileIsUploadedIntoATableThatExpiresAndIsThenDeleted(@TempDir Path directory) throws IOException {
        byte[] bytes = {'P', 'A', 'R', '1', 0, -1};
        try (Load load = open().load(List.of(DIALECT.parse("BYTES")))) {
            load.add(Files.write(directory.resolve("rows"), bytes));
            assertThat(load.finish()).startsWith("`_schemahold`.`staged_");
        }

        assertThat(stub.requests)
                .filteredOn(request -> request.method().equals("PUT"))
                .singleElement()
                .satisfies(put -> assertThat(put.body()).isEqualTo(bytes));
        assertThat(uploading.at("/jobReference/location").asText()).isEqualTo("EU");
        assertThat(stub.requests)
                .filteredOn(request -> request.path().endsWith("/tables"))
                .singleElement()
                .satisfies(post -> assertThat(post.json().has("expirationTime")).isTrue());
        assertThat(stub.requests.get(stub.requests.size() - 1).method()).isEqualTo("DELETE");
    }

    @Test
    void rowsComeInPagesAndATableIsDescribedWithNoJob() {
        Session session = open();
        ObservedTable table =
                session.catalog().table(new TableName("shop", "t"), false).orElseThrow();

        assertThat(jobs).isEmpty();
        assertThat(table.columns())
                .extracting(column -> column.type().sql())
                .containsExactly("INT64", "NUMERIC(10,0)", "STRING COLLATE 'und:ci'", "ARRAY<FLOAT64>");
        assertThat(table.key()).containsExactly("id");
        assertThat(Clause.TABLE_ID.in(table)).containsExactly("1735787045678");
        assertThat(session.catalog().attachments(table.name())).containsExactly("policy on n");
        assertThat(session.rows("SELECT a")).containsExactly(Row.of("a"), Row.of((String) null));
    }

    @Test
    void aNewWriterEndsTheTransactionsThatItsLeaseLeftOpen() {
        Session finished = open();
        finished.begin("flow");
        finished.commit();
        finished.begin("flow");
        finished.rollback();
        assertThat(own).isEmpty();
        open().begin("flow");
        open().begin("another");
        jobs.clear();

        open().endTransactions("flow");

        assertThat(jobs.values())
                .extracting(job -> job.at("/configuration/query/query").asText())
                .containsExactly("CALL BQ.ABORT_SESSION('one')");
        assertThat(own).hasSize(1);
    }

    @Test
    void aTransactionIsForgottenOnlyOnceItsSessionIsGone() {
        Session session = open();
        session.begin("flow");
        troubles.add(job -> failed(job, "timeout", "Not now"));
        session.close();
        assertThat(own).hasSize(1);

        troubles.add(job -> failed(job, "resourcesExceeded", "Session one has expired and is no longer available."));
        open().endTransactions("flow");

        assertThat(troubles).isEmpty();
        assertThat(own).isEmpty();
    }

    private Session open() {
        return open(HttpStub.JSON
                .createObjectNode()
                .put("type", "service_account")
                .put("client_id", "1")
                .put("client_email", "dummy@shop.invalid")
                .put("private_key_id", "1")
                .put("private_key", KEY)
                .put("token_uri", "http://" + stub.address() + "/token")
                .toString());
    }

    private Session open(String key) {
        return new Project(
                        new Endpoint(
                                "bigquery", "bigquery://shop?endpoint=http://" + stub.address(), null, null, null, key),
                        DIALECT)
                .open();
    }

    private Answer answer(HttpStub.Request request) {
        String path = request.path();
        if (path.equals("/token")) {
            return token;
        } else if (path.startsWith("/upload/")) {
            uploading = request.json();
            return new Answer(200, "", Map.of("Location", "http://" + stub.address() + "/file"));
        } else if (path.equals("/file")) {
            return run(uploading);
        } else if (path.endsWith("/jobs")) {
            return troubles.isEmpty() ? run(request.json()) : troubles.remove().apply(request.json());
        } else if (path.contains("/jobs/")) {
            return job(jobs.get(path.replaceAll(".*/|\\?.*", "")), "{'state': 'DONE'}");
        } else if (path.contains("/queries/")) {
            return Answer.of(
                    200,
                    path.contains("pageToken")
                            ? "{'rows': [{'f': [{'v': null}]}]}"
                            : "{'rows': [{'f': [{'v': 'a'}]}], 'pageToken': 'more'}");
        } else if (path.contains("/_schemahold/tables")) {
            return ownTables(request);
        } else if (path.endsWith("/tables/t")) {
            return Answer.of(
                    200,
                    "{'type': 'TABLE', 'creationTime': '1735787045678', 'tableConstraints': {'primaryKey': {'columns': ['id']}}, 'schema': {'fields': [{'name': 'id', 'type': 'INTEGER', 'mode': 'REQUIRED'},"
                            + " {'name': 'n', 'type': 'NUMERIC', 'precision': '10', 'policyTags': {'names': ['pii']}}, {'name': 'v', 'type': 'STRING', 'collation': 'und:ci'}, {'name': 'a', 'type': 'FLOAT', 'mode': 'REPEATED'}]}}");
        }
        return Answer.of(200, "{'location': 'EU'}");
    }

    private Answer ownTables(HttpStub.Request request) {
        String name = request.path().replaceAll(".*/|\\?.*", "");
        if (request.method().equals("POST")) {
            own.put(request.json().at("/tableReference/tableId").asText(), request.json());
            return Answer.of(200, "{}");
        } else if (request.method().equals("DELETE")) {
            own.remove(name);
            return Answer.of(204, "");
        }
        return Answer.of(
                200,
                name.equals("tables")
                        ? "{'tables': " + own.values() + "}"
                        : own.get(name).toString());
    }

    private Answer run(JsonNode job) {
        return jobs.putIfAbsent(job.at("/jobReference/jobId").asText(), job) == null
                ? job(job, "{'state': 'RUNNING'}")
                : error(409, "duplicate", "Already Exists");
    }

    private static Answer failed(JsonNode job, String reason, String message) {
        return job(job, "{'state': 'DONE', 'errorResult': {'reason': '" + reason + "', 'message': '" + message + "'}}");
    }

    private static Answer job(JsonNode job, String status) {
        return Answer.of(
                200,
                "{'jobReference': " + job.get("jobReference") + ", 'status': " + status
                        + ", 'statistics': {'sessionInfo': {'sessionId': 'one'}, 'query': {'numDmlAffectedRows': '3'}}}");
    }

    private static Answer error(int status, String reason, String message) {
        return Answer.of(
                status,
                "{'error': {'code': " + status + ", 'message': '" + message + "', 'errors': [{'reason': '" + reason
                        + "'}]}}");
    }
}
