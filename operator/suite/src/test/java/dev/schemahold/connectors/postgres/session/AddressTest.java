package dev.schemahold.connectors.postgres.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://app:p%40ss+%2F@db/shop               | db:5432/shop            | p@ss+/
            postgresql://app:p@ss:word@db:6543              | db:6543/app             | p@ss:word
            jdbc:postgresql://db/shop?user=app&password=a+b | db:5432/shop            | a b
            postgres://app@[::1],b:1/x?dbname=my%20shop&    | [::1]:5432,b:1/my+shop  | ''
            """)
    void urlsAreReadAsTheirOwnClientsReadThem(String url, String location, String password) {
        PostgresAddress address = new PostgresAddress(new Endpoint("postgres", " " + url + "\r\n", null, null));

        assertThat(address.jdbcUrl()).isEqualTo("jdbc:postgresql://" + location);
        assertThat(address.properties()).containsEntry("user", "app").containsEntry("password", password);
    }

    @Test
    void aSeparatePasswordWinsAndLosesItsLineBreak() {
        assertThat(new PostgresAddress(new Endpoint("postgres", "postgres://app:old@db", " new \r\n", null))
                        .properties())
                .containsEntry("password", " new ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "socketFactory",
                "sslfactory",
                "sslhostnameverifier",
                "sslpasswordcallback",
                "authenticationPluginClassName",
                "sslkey",
                "sslcert",
                "sslrootcert",
                "passfile",
                "service",
                "loggerFile",
                "replication",
                "host"
            })
    void aParameterThatIsNotKnownIsRefusedByName(String name) {
        refused("postgres://app:secret@db/shop?" + name + "=secret", name);
    }

    @Test
    void aDatabaseNameCannotCarryAParameter() {
        assertThat(new PostgresAddress(new Endpoint("postgres", "postgres://app@db/shop%3FsocketFactory=x", null, null))
                        .jdbcUrl())
                .doesNotContain("?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://app:secret@db/shop              | postgres://USER
            host=db password=secret                 | postgres://USER
            postgres://app:secret/more@db/shop      | percent-encode
            postgres://app:a?secret@db/shop         | percent-encode
            postgres://app:1?secret=b@db/shop       | percent-encode
            postgres://app:secret%@db/shop          | percent-encode
            postgres://app:secret@db:99999/shop     | port
            postgres://db/shop?password=secret      | no user
            postgres://app@db/shop?sslmode=secret   | verify-full
            postgres://app@db?connect_timeout=secret | seconds
            """)
    void aBadUrlIsRefusedWithoutRepeatingIt(String url, String advice) {
        refused(url, advice);
    }

    private static void refused(String url, String advice) {
        assertThat(Bench.assertFails(Reason.INVALID_CONNECTION, () -> Bench.open(url), advice))
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }
}
