package dev.schemahold.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.testkit.sandbox.KafkaServer;
import dev.schemahold.testkit.sandbox.Loopback;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class ConnectionTest {
    private static String certificate;

    @BeforeAll
    static void addUser() {
        certificate = Servers.kafka().certificate();
        Servers.done(Servers.admin()
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        KafkaServer.USER, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), "dummy")))
                .all());
    }

    private static Endpoint secure(String path, String password, String authority) {
        return new Endpoint(
                "kafka",
                "kafka://" + KafkaServer.USER + "@" + Servers.kafka().secureAddress() + "/" + path,
                password,
                authority);
    }

    private static void grant(Producer producer, AclOperation operation) {
        Servers.done(Servers.admin()
                .createAcls(List.of(new AclBinding(
                        new ResourcePattern(ResourceType.TOPIC, producer.prefix + ".", PatternType.PREFIXED),
                        new AccessControlEntry("User:" + KafkaServer.USER, "*", operation, AclPermissionType.ALLOW))))
                .all());
    }

    private static ServerReport describe(Endpoint endpoint) {
        try (DatabaseClient client = new KafkaConnector().open(endpoint)) {
            return client.describe();
        }
    }

    private static void assertFails(Endpoint endpoint, Reason reason, String words) {
        assertThatThrownBy(() -> describe(endpoint)).isInstanceOfSatisfying(Failure.class, failure -> {
            assertThat(failure.problem().message()).contains(words).doesNotContain("hunter2");
            assertThat(failure.reason()).isEqualTo(reason);
        });
    }

    @Test
    void overTlsAndScramAUserNeedsOnlyToReadTheTopics() {
        Producer producer = new Producer(1, Map.of());
        producer.send(0, 1, "c", 1, "a");
        Endpoint endpoint = secure(producer.prefix, "dummy", certificate);
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(describe(endpoint).logProblems())
                        .singleElement()
                        .asString()
                        .contains("grant Read"));
        grant(producer, AclOperation.DESCRIBE);
        await().until(() -> describe(endpoint).logProblems().isEmpty());
        try (Copy copy = Producer.copy(endpoint)) {
            assertThatThrownBy(copy.rig::sync).hasMessageContaining("denied access to " + producer.topic);

            grant(producer, AclOperation.READ);
            await().atMost(Duration.ofMinutes(1))
                    .pollInSameThread()
                    .ignoreExceptions()
                    .until(() -> copy.sync().known());
            assertThat(copy.rows()).isEqualTo("1|a");
        }
    }

    @Test
    void aPasswordMayHaveAnyCharacters() {
        assertThat(describe(secure("shop?sasl=plain", KafkaServer.PASSWORD, certificate))
                        .version())
                .startsWith("Kafka");
    }

    @Test
    void aWrongPasswordAndAnUnknownAuthorityAreToldApart() {
        assertFails(secure("shop", "hunter2", certificate), Reason.AUTHENTICATION_FAILED, "Check the user");
        assertFails(secure("shop", "hunter2", null), Reason.INVALID_CONNECTION, "tls.caFrom");
    }

    @Test
    void aBrokerThatIsDownIsUnreachable() {
        assertFails(
                new Endpoint("kafka", "kafka://127.0.0.1:" + Loopback.freePort() + "/shop", null, null),
                Reason.UNREACHABLE,
                "No data is lost");
    }

    @Test
    void aRegistryThatIsDownIsUnreachable() {
        String url = "kafka://" + Servers.kafka().address()
                + "/shop?sslmode=disable&registry=http://me:hunter2@127.0.0.1:" + Loopback.freePort();
        assertFails(new Endpoint("kafka", url, null, null), Reason.UNREACHABLE, "the schema registry at");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka://127.0.0.1:1                                | topic.prefix
            kafka://me:hunter2@127.0.0.1/shop                  | HOST:PORT
            kafka://me@127.0.0.1:1/shop                        | passwordFrom
            kafka://127.0.0.1:1/shop?sslmode=require           | verify-full
            kafka://me:hunter2@127.0.0.1:1/shop?sasl=gssapi    | scram-sha-512
            kafka://127.0.0.1:1/shop?password=hunter2          | Use only sslmode
            kafka://127.0.0.1:1/shop?registry=ftp://a:hunter2@b | registry
            kafka://me:hunter2%@127.0.0.1:1/shop               | %25
            """)
    void aBadUrlIsRefusedWithoutItsPassword(String url, String words) {
        assertFails(new Endpoint("kafka", url, null, null), Reason.INVALID_CONNECTION, words);
    }

    @Test
    void otherModesAndSettingsThatCannotBeHonouredAreRefused() {
        assertThatThrownBy(() -> new KafkaConnector().capabilities(Mode.FULL)).hasMessageContaining("Use mode cdc");
        try (Copy copy = new Producer(1, Map.of()).copy()) {
            copy.rig.spec().set("initialLoad=none");
            assertThatThrownBy(copy.rig::sync).hasMessageContaining("Remove source.initialLoad");
        }
    }
}
