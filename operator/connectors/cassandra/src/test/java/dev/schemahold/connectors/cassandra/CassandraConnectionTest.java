package dev.schemahold.connectors.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.cassandra.session.CassandraAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.testkit.fault.Relay;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CassandraConnectionTest {
    private static final CassandraServer SERVER = CassandraServer.shared();
    private static final String PLACE = "127.0.0.1:" + SERVER.port();
    private static final CassandraEnd SOURCE = new CassandraEnd();

    private static ServerReport describe(Endpoint endpoint) {
        try (DatabaseClient client = new CassandraConnector().open(endpoint)) {
            return client.describe();
        }
    }

    private static void fails(Endpoint endpoint, Reason reason, String words) {
        fails(() -> describe(endpoint), reason, words);
    }

    private static void fails(ThrowingCallable call, Reason reason, String words) {
        assertThatThrownBy(call).isInstanceOfSatisfying(Failure.class, failure -> {
            assertThat(failure.reason()).isEqualTo(reason);
            assertThat(failure.getMessage()).contains(words).doesNotContain(CassandraEnd.PASSWORD);
        });
    }

    @Test
    void reportsItsVersionAndWhyItHasNoLog() {
        ServerReport report = describe(SOURCE.endpoint());
        assertThat(report.version()).isEqualTo("Cassandra 5.0.9");
        assertThat(report.logProblems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("files on each node"));
    }

    @Test
    void checksTheCertificateAndItsName() {
        String named = "localhost:" + SERVER.port();
        assertThat(describe(SOURCE.endpoint(PLACE, CassandraEnd.PASSWORD, SERVER.certificate()))
                        .version())
                .startsWith("Cassandra");
        assertThat(describe(SOURCE.endpoint(named + "?sslmode=verify-ca", CassandraEnd.PASSWORD, SERVER.certificate()))
                        .version())
                .startsWith("Cassandra");
        fails(
                SOURCE.endpoint(named, CassandraEnd.PASSWORD, SERVER.certificate()),
                Reason.INVALID_CONNECTION,
                "another name");
        fails(
                SOURCE.endpoint(PLACE, CassandraEnd.PASSWORD, SERVER.certificate("other")),
                Reason.INVALID_CONNECTION,
                "not trusted");
        fails(
                SOURCE.endpoint(PLACE + "?sslmode=verify-full", CassandraEnd.PASSWORD, null),
                Reason.INVALID_CONNECTION,
                "not trusted");
    }

    @Test
    void saysWhyALoginFails() {
        fails(SOURCE.endpoint(PLACE, "other", null), Reason.AUTHENTICATION_FAILED, "refused the login");
        fails(
                new Endpoint("cassandra", "cassandra://" + PLACE, null, null),
                Reason.AUTHENTICATION_FAILED,
                "asks for a login");
    }

    @Test
    void listsTheDatacentersWhenTheUrlNamesAnother() {
        fails(
                SOURCE.endpoint(PLACE + "?datacenter=west", CassandraEnd.PASSWORD, null),
                Reason.INVALID_CONNECTION,
                "datacenter1");
    }

    @Test
    void refusesAUrlThatWouldBeIgnoredOrUnsafe() {
        fails(SOURCE.endpoint(PLACE + "?consistency=ONE", null, null), Reason.INVALID_CONNECTION, "LOCAL_QUORUM");
        fails(SOURCE.endpoint(PLACE + "?ssl=true", null, null), Reason.INVALID_CONNECTION, "ssl is not known");
        fails(
                SOURCE.endpoint(PLACE + "?sslmode=disable", null, SERVER.certificate()),
                Reason.INVALID_CONNECTION,
                "Remove one");
        fails(
                new Endpoint("cassandra", "cassandra://" + PLACE, "dummy", null),
                Reason.INVALID_CONNECTION,
                "names no user");
    }

    @Test
    void keyspacesHasTlsOnItsOwnPort() {
        CassandraAddress address = CassandraAddress.of(
                new Endpoint("cassandra", "cassandra://app@cassandra.eu-west-1.amazonaws.com", "dummy", null));
        assertThat(address.hosts().get(0).port()).isEqualTo(9142);
        assertThat(address.sslMode()).isEqualTo(CassandraAddress.SslMode.VERIFY_FULL);
    }

    @Test
    void aServerThatIsDownLosesNothing() {
        SOURCE.execute("CREATE TABLE ks.t (id int PRIMARY KEY); INSERT INTO ks.t (id) VALUES (1)");
        try (End destination = PostgresEnd.quick(PostgresServer.shared());
                Relay relay = new Relay(SERVER.port());
                Rig rig = new Rig(SOURCE, destination, Rig.TINY, Flow.Role.ON_DEMAND)) {
            AtomicInteger port = new AtomicInteger(relay.port());
            rig.reach(() -> SOURCE.endpoint("127.0.0.1:" + port, CassandraEnd.PASSWORD, null), destination::endpoint);
            rig.spec().set("mode=full");
            rig.sync();
            SOURCE.execute("INSERT INTO ks.t (id) VALUES (2)");

            port.set(Loopback.freePort());
            fails(rig::sync, Reason.UNREACHABLE, "no node answers");
            assertThat(destination.query("SELECT id FROM t")).containsExactly(List.of("1"));

            port.set(relay.port());
            assertThat(rig.sync().allProblems()).isEmpty();
            assertThat(destination.query("SELECT id FROM t ORDER BY 1")).containsExactly(List.of("1"), List.of("2"));
        }
    }

    @Test
    void aClientConnectsAgainOnceItsConnectionsAreCut() {
        try (Relay relay = new Relay(SERVER.port());
                DatabaseClient client = new CassandraConnector()
                        .open(SOURCE.endpoint("127.0.0.1:" + relay.port(), CassandraEnd.PASSWORD, null))) {
            String identity = client.identity();
            relay.cut();
            await().atMost(Duration.ofMinutes(1))
                    .ignoreException(Failure.class)
                    .until(() -> client.identity().equals(identity));
        }
    }
}
