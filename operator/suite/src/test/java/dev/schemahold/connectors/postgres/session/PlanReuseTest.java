package dev.schemahold.connectors.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanReuseTest {
    private static final String COLUMNS =
            Session.repeated("SELECT count(*) FROM pg_attribute WHERE attrelid = ANY (?::regclass[]) AND attnum > 0");

    @Test
    void aBusyConnectionKeepsPlansAndStillSeesEachChangeAsText() {
        try (Database database = PostgresServer.shared().createDatabase();
                Server server = new Server(new Endpoint("postgres", database.url(), null, null));
                Session session = server.session()) {
            session.execute("BEGIN; CREATE TABLE public.t (a int)");
            assertThat(columns(session)).isEqualTo("1");
            assertThat(genericPlans(session)).isZero();

            await().pollInSameThread().until(() -> {
                IntStream.range(0, 100)
                        .forEach(i -> assertThat(columns(session)).isEqualTo("1"));
                return genericPlans(session) > 0;
            });
            session.execute("ALTER TABLE public.t ADD b int");

            assertThat(columns(session)).isEqualTo("2");
            assertThat(session.<String>one("SHOW plan_cache_mode", row -> row.getString(1)))
                    .isEqualTo("auto");
        }
    }

    private static String columns(Session session) {
        return session.one(COLUMNS, row -> new String(row.getBytes(1), UTF_8), List.of("public.t"));
    }

    private static long genericPlans(Session session) {
        return session.one(
                "SELECT sum(generic_plans) FROM pg_prepared_statements WHERE statement LIKE '%pg_attribute%'",
                row -> row.getLong(1));
    }
}
