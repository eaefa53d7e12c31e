package dev.schemahold.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.suite.Noise;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseUrlTest {
    private static DatabaseUrl parse(String url) {
        return new DatabaseUrl(
                new Endpoint("postgres", url, null, null), List.of("postgres", "postgresql", "jdbc:postgresql"), 5432);
    }

    private static Map<String, String> settings(DatabaseUrl url) {
        Map<String, String> settings = new HashMap<>();
        url.forEachSetting(settings::put);
        return settings;
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Property(seed = "1")
    void everyPartReadsBackAsItself(@ForAll Random random) {
        String user = Noise.awkward(random);
        String password = Noise.awkward(random);
        String database = Noise.awkward(random);
        String host =
                Noise.oneOf(random, List.of("db", "db_1.example.com", "127.0.0.1", "[::1]", "[::ffff:127.0.0.1]"));
        int port = random.nextBoolean() ? 5432 : 1 + random.nextInt(65_535);
        String place = host + (port == 5432 ? "" : ":" + port) + "/" + encoded(database);
        DatabaseUrl url =
                parse(Noise.oneOf(random, List.of("postgres", " postgresql", "jdbc:postgresql", "postgresql+psycopg2"))
                        + "://"
                        + (random.nextBoolean()
                                ? encoded(user) + ":" + encoded(password) + "@" + place
                                : place + "?user=" + encoded(user) + "&password=" + encoded(password))
                        + Noise.oneOf(random, List.of("", "\n", "\r\n")));

        assertThat(url.hosts()).containsExactly(new DatabaseUrl.Host(host, port));
        assertThat(url.database()).isEqualTo(database);
        assertThat(settings(url)).isEqualTo(Map.of("user", user, "password", password));
    }

    @Property(seed = "2", tries = 3000)
    void aDamagedUrlIsReadOrRefusedWithoutItsPassword(@ForAll Random random) {
        try {
            DatabaseUrl url = parse(Noise.damaged(random, "postgres://app:hunter2@[::1]:6543,b/shop?sslmode=require"));
            assertThat(url.database() + settings(url)).doesNotContain("\0");
            assertThat(url.hosts()).isNotEmpty().allMatch(host -> host.port() > 0);
        } catch (Failure refusal) {
            assertThat(refusal.reason()).isEqualTo(Reason.INVALID_CONNECTION);
            assertThat(refusal).hasMessageNotContaining("hunter").hasNoCause();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "postgres://app@db/shop"                   | quotes
            export DATABASE_URL=postgres://app@db/shop | a variable's name
            postgres://app@::1/shop                    | brackets
            postgres://app:100%beef@db/shop            | percent-encode
            """)
    void aUrlThatWasCopiedBadlyIsRefusedWithTheCause(String url, String cause) {
        assertThatThrownBy(() -> settings(parse(url))).hasMessageContaining(cause);
    }
}
