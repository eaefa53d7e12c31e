package dev.schemahold.connectors.mysql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.connectors.mysql.Flavours;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlHostTest {
    private static Endpoint at(String url) {
        return new Endpoint("mysql", url, null, null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "allowLoadLocalInfile",
                "allowLocalInfile",
                "socketFactory",
                "serverSslCert",
                "credentialType",
                "initSql",
                "localSocket"
            })
    void aParameterThatCouldLoadAClassOrReadAFileIsRefusedByName(String name) {
        assertThatThrownBy(() -> new MySqlHost(at("mysql://app:hunter2@db.invalid/shop?" + name + "=x")))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(name)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void failuresNameTheirCauseAndNoPasswordOrValue(MySqlServer.Flavour flavour) {
        try (MySqlEnd end = MySqlEnd.destination(Flavours.server(flavour));
                MySqlHost host = new MySqlHost(end.endpoint());
                MySqlHost wrong = new MySqlHost(at(end.endpoint().url().replace(end.password(), "hunter2")));
                MySqlHost untrusted = new MySqlHost(at(end.endpoint().url() + "?ssl-mode=VERIFY_CA"));
                MySqlHost absent = new MySqlHost(at("mysql://app@127.0.0.1:" + Loopback.freePort()));
                MySqlSession session = host.session()) {
            session.execute("CREATE TABLE t (s varchar(9) PRIMARY KEY, n int); INSERT INTO t VALUES ('hunter2', 1)");

            assertFails(wrong::session, Reason.AUTHENTICATION_FAILED);
            assertFails(untrusted::session, Reason.INVALID_CONNECTION);
            assertFails(absent::session, Reason.UNREACHABLE);
            assertFails(() -> session.execute("INSERT INTO t VALUES ('hunter2', 1)"), Reason.STATEMENT_FAILED);
            assertFails(() -> session.execute("INSERT INTO t VALUES ('a', 'hunter2')"), Reason.STATEMENT_FAILED);
            assertFails(() -> session.execute("SELECT * FROM mysql.user"), Reason.PERMISSION_DENIED);
        }
    }

    private static void assertFails(Runnable call, Reason reason) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.reason())
                                .as(failure.getMessage())
                                .isEqualTo(reason))
                .satisfies(failure ->
                        assertThat(failure + " " + failure.getCause()).doesNotContain("hunter2"));
    }
}
