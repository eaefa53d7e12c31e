package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A log that was lost while no process ran the flow shows in its status and its plan, which open no hold. */
class LostLogTest {
    @AutoClose
    private final Ends ends = new Ends();

    @ParameterizedTest
    @EnumSource(MySqlServer.Flavour.class)
    void aPurgedOrResetBinaryLog(MySqlServer.Flavour flavour) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        MySqlServer server = ends.keep(MySqlServer.start(flavour, List.of()));
        Rig rig = stoppedAfterASync(ends.keep(MySqlEnd.source(server)));
        rig.source().execute("INSERT INTO t VALUES (1)");
        server.administer("FLUSH BINARY LOGS");
        assertWhole(rig);

        String last = server.administer("SHOW BINARY LOGS").stream()
                .map(file -> file.get(0))
                .max(String::compareTo)
                .orElseThrow();
        Ends.soon().until(() -> {
            server.administer("PURGE BINARY LOGS TO '" + last + "'");
            return server.administer("SHOW BINARY LOGS").size() == 1;
        });
        assertLost(rig, "binlog_expire_logs_seconds");

        Ends.soon()
                .until(() -> server.administer(
                                "SELECT 1 FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
                        .isEmpty());
        server.administer(flavour == MySqlServer.Flavour.MARIADB ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
        assertLost(rig, "no longer has");
    }

    @Test
    void aDroppedReplicationSlot() {
        Rig rig = stoppedAfterASync(ends.database());
        assertWhole(rig);

        rig.engine().dropCapture(rig.source().endpoint(), rig.report().capture());

        assertLost(rig, "does not exist");
    }

    private Rig stoppedAfterASync(End source) {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        Ends.assertFlows(rig);
        rig.stop();
        return rig;
    }

    private static void assertWhole(Rig rig) {
        assertThat(rig.observe(Flow::progress).captureLost()).isNull();
        assertThat(rig.engine().plan(rig.settings()).pipelineHolds()).isEmpty();
    }

    /** A sync then finds the same, and a resync ends it. */
    private static void assertLost(Rig rig, String cause) {
        FlowReport before = rig.report();
        Ends.soon()
                .untilAsserted(() ->
                        assertThat(rig.observe(Flow::progress).captureLost()).contains(cause));
        assertThat(rig.engine().plan(rig.settings()).pipelineHolds())
                .flatExtracting(PlanReport.PlannedHold::changes)
                .extracting(Change::kind)
                .containsExactly(Change.Kind.LOG_LOST);
        assertThat(rig.report()).isEqualTo(before);

        Ends.assertHeld(rig, Change.Kind.LOG_LOST);
        Ends.release(rig, Action.RESYNC);
        Ends.assertFlows(rig);
        Ends.assertSame(rig, "t");
        rig.stop();
        assertWhole(rig);
    }
}
