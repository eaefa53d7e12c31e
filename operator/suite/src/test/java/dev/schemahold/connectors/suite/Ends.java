package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.Observations;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** The databases and rigs of one test, closed in reverse. */
final class Ends implements AutoCloseable {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    PostgresEnd database() {
        return database(Servers.postgres(PostgresServer.NEWEST));
    }

    PostgresEnd database(PostgresServer server) {
        return keep(PostgresEnd.on(server));
    }

    /** A database on a server of its own, which the test may stop. */
    PostgresEnd alone(Map<String, String> settings) {
        return PostgresEnd.on(keep(PostgresServer.start(PostgresServer.NEWEST, settings)));
    }

    Rig rig(End source, End destination, Flow.Role role) {
        return rig(source, destination, Limits.DEFAULT, role);
    }

    Rig rig(End source, End destination, Limits limits, Flow.Role role) {
        return keep(new Rig(source, destination, limits, role));
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(90)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(100));
    }

    static void assertSame(Rig rig, String table) {
        new Observations(rig).same(table);
    }

    /** Syncs, and expects no hold and no problem. */
    static void assertFlows(Rig rig) {
        FlowReport report = rig.sync();
        assertThat(report.allProblems()).isEmpty();
        assertThat(report.openHolds()).isEmpty();
    }

    /** Syncs, and expects one hold. */
    static void assertHeld(Rig rig, Change.Kind kind) {
        assertThat(rig.sync().openHolds())
                .flatExtracting(HoldReport::changes)
                .extracting(Change::kind)
                .containsExactly(kind);
    }

    static void release(Rig rig, Action action) {
        HoldReport hold = rig.report().openHolds().get(0);
        rig.submit(Map.of(hold.name(), List.of(rig.request(hold, action, "command", hold.plan()))));
    }

    @Override
    public void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
