package dev.schemahold.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.SinkRows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Batches, syncs and diverged tables, under a fault at one chosen call. */
class ScriptedTest extends ScriptedHistory {

    @ParameterizedTest
    @EnumSource(names = {"CDC", "INCREMENTAL", "FULL"})
    void anIdleStagedTableCostsTheSinkNothingAndItsNextChangeArrives(Mode mode) {
        create(STAGED, mode);
        world.spec.commitInterval = Duration.ZERO;
        sync(start(Flow.Role.FOLLOW));
        pass(25);
        long transactions = world.sink.transactions();

        pass(60);
        assertThat(world.sink.transactions()).isEqualTo(transactions);

        insert(100);
        pass(15);
        assertThat(keys()).contains("100");
    }

    @Test
    void changesWaitForTheCommitIntervalAndArriveTogether() {
        create(STAGED, Mode.CDC);
        world.spec.commitInterval = Duration.ofMinutes(1);
        sync(start(Flow.Role.FOLLOW));
        pass(25);

        insert(100);
        pass(30);
        insert(101);
        pass(25);
        assertThat(keys()).doesNotContain("100", "101");
        assertThat(new SinkView(world).state("spool"))
                .anyMatch(entry -> !entry.get("table_id").contains("/"));

        pass(10);
        assertThat(keys()).contains("100", "101");
    }

    @Test
    void aChangeThatIsSpooledDuringALongBatchWaitsOnlyForTheRestOfItsInterval() {
        create(STAGED, Mode.CDC);
        world.spec.commitInterval = Duration.ofMinutes(1);
        sync(start(Flow.Role.FOLLOW));
        AtomicBoolean delivered = new AtomicBoolean();
        duringNextBatch(() -> {
            // Less would be left in the reader's buffer until the batch is over.
            world.source.commit(tx -> tx.insert(
                    table.id,
                    Map.of(Subject.ID_COLUMN, "101", Subject.CURSOR_COLUMN, "101", TEXT_COLUMN, "x".repeat(4 << 20))));
            pass(40);
            delivered.set(true);
        });
        insert(100);
        while (!delivered.get()) {
            pass(1);
        }
        pass(5);
        assertThat(keys()).contains("100").doesNotContain("101");

        pass(20);
        assertThat(keys()).contains("101");
    }

    @Test
    void theLogIsTakenInWhileABatchIsDeliveredAndItsChangeOfShapeFollows() {
        create(STAGED, Mode.CDC);
        world.spec.commitInterval = Duration.ZERO;
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        List<Long> spooled = new ArrayList<>();
        duringNextBatch(() -> {
            spooled.add(spoolEntries());
            insert(101);
            addColumn();
            insert(102);
            pass(5);
            spooled.add(spoolEntries());
        });
        insert(100);
        pass(15);

        assertThat(spooled).hasSize(2);
        assertThat(spooled.get(1)).isGreaterThan(spooled.get(0));
        FlowReport report = sync(node);
        assertThat(keys()).contains("100", "101");
        assertThat(report.openHolds()).hasSize(1);
        assertThat(report.allProblems()).isEmpty();
    }

    @Test
    void whatCouldNotBeSpooledWhileABatchWasDeliveredIsReadAgain() {
        create(STAGED, Mode.CDC);
        world.spec.commitInterval = Duration.ZERO;
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        List<String> failed = new ArrayList<>();
        duringNextBatch(() -> {
            handler = (any, call) -> {
                if (call.name().equals("saveSourceTables") && failed.isEmpty()) {
                    failed.add(call.name());
                    throw new Failure(Reason.UNREACHABLE, "the state store is down", Problem.RETRIED);
                }
                return call.make();
            };
            insert(101);
            addColumn();
            pass(5);
            assertThat(failed).hasSize(1);
            insert(102);
            pass(5);
        });
        insert(100);
        pass(30);

        assertThat(failed).hasSize(1);
        assertThat(sync(node).allProblems()).isEmpty();
        assertThat(keys()).contains("100", "101");
    }

    @Test
    void aSyncDoesNotReportAFailureInAShapeThatTheLogHasSinceReplaced() {
        create(STAGED, Mode.CDC);
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        duringNextBatch(() -> {
            insert(101);
            addColumn();
            pass(5);
            throw new Failure(Reason.INVALID_STREAM, "the stream does not suit the old shape", "Correct it");
        });
        insert(100);

        assertThat(sync(node).allProblems()).isEmpty();
        assertThat(keys()).contains("100", "101");
    }

    @Test
    void aTableThatIsDroppedDuringAnothersBatchDoesNotKeepTheOffsetMoving() {
        create(STAGED, Mode.CDC);
        world.spec.commitInterval = Duration.ofHours(1);
        world.spec.droppedTables = DestinationSettings.DroppedTables.DROP;
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        Subject other = addTable('b', Mode.CDC, true);
        other.stream.policy = SchemaPolicy.ACCEPT;
        node.flow.update(node.settings());
        sync(node);
        insert(100);
        pass(5);

        world.source.commit(tx -> tx.drop(other.id));
        duringNextBatch(() -> pass(5));
        sync(node);
        pass(30);
        assertThat(new SinkView(world).table(other)).isEmpty();
        List<Map<String, String>> stored = new SinkView(world).state("flows").toList();

        pass(60);
        assertThat(new SinkView(world).state("flows")).isEqualTo(stored);
    }

    @Test
    void aTableThatIsMadeAgainAsItsStreamLeavesTheLogIsHeldByTheSameSync() {
        create(UNSTAGED, Mode.CDC);
        table.stream.policy = SchemaPolicy.ACCEPT;
        world.spec.droppedTables = DestinationSettings.DroppedTables.KEEP;
        Node first = start(Flow.Role.FOLLOW);
        sync(first);
        first.kill();
        SourceTable was = table.shape();
        world.source.commit(tx -> tx.drop(table.id));
        world.source.commit(tx -> table.id = tx.create(was.name(), was.columns(), was.key()));
        table.stream.mode = Mode.INCREMENTAL;

        assertThat(sync(start(Flow.Role.FOLLOW)).openHolds())
                .extracting(People::describe)
                .containsExactly("Table shop.a TableReplaced");
    }

    private void duringNextBatch(Runnable action) {
        handler = (node, call) -> {
            if (call.name().equals("merge")) {
                handler = (any, other) -> other.make();
                action.run();
            }
            return call.make();
        };
    }

    private long spoolEntries() {
        return new SinkView(world)
                .state("spool")
                .filter(entry -> !entry.get("table_id").contains("/"))
                .count();
    }

    private void addColumn() {
        world.source.commit(
                tx -> tx.rewrite(table.id, new SourceColumn(9, "a9", MemoryDialect.INT, true), serial -> "1"));
    }

    @Test
    void aSyncDoesNotWaitForTheCommitInterval() {
        create(STAGED, Mode.CDC);
        world.spec.commitInterval = Duration.ofHours(1);
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        insert(100);
        pass(5);
        Instant asked = world.tasks.instant();

        sync(node);

        assertThat(keys()).contains("100");
        assertThat(world.tasks.instant()).isBefore(asked.plusSeconds(30));
    }

    @Test
    void aTableWithAMarkerAndNoStateIsHeldUntilItIsResynced() {
        create(STAGED, Mode.CDC);
        Node first = start(Flow.Role.FOLLOW);
        sync(first);
        first.kill();
        world.state.restore(Map.of());
        insert(100);

        Node second = start(Flow.Role.FOLLOW);
        HoldReport hold = divergence(sync(second));
        assertThat(keys()).doesNotContain("100");
        second.flow.submit(Map.of(
                hold.name(),
                List.of(new Request(
                        "command", Action.RESYNC, null, null, null, null, hold.sql(Action.RESYNC), false))));

        assertThat(sync(second).openHolds()).isEmpty();
        assertThat(keys())
                .containsExactlyInAnyOrderElementsOf(table.rows().values().stream()
                        .map(row -> row.get(Subject.ID_COLUMN))
                        .toList());
    }

    @Test
    void aSecondPipelineOnTheSameStateStoreIsToldWhoHasTheTable() {
        create(STAGED, Mode.FULL);
        sync(start(Flow.Role.FOLLOW));
        world.spec.id = "other";

        assertThat(sync(start(Flow.Role.FOLLOW)).allProblems()).singleElement().satisfies(problem -> {
            assertThat(problem.reason()).isEqualTo(Reason.TABLE_TAKEN);
            assertThat(problem.message()).contains("belongs to shop/sink");
        });
    }

    @Test
    void aSyncThroughAnotherProcessEndsThoughTheReplyToRemovingItsRequestIsLost() {
        create(UNSTAGED, Mode.CDC);
        sync(start(Flow.Role.FOLLOW));
        Node observer = start(Flow.Role.OBSERVE);
        List<String> calls = new ArrayList<>();
        handler = (node, call) -> {
            Object result = call.make();
            if (node == observer
                    && calls.add(call.name())
                    && calls.contains("removeSyncRequest")
                    && call.name().equals("commit")) {
                calls.clear();
                throw new Failure(Reason.UNREACHABLE, "the reply was lost", Problem.RETRIED);
            }
            return result;
        };

        assertThat(sync(observer).allProblems()).isEmpty();
        assertThat(new SinkView(world).state("orders")).isEmpty();
    }

    @Test
    void aTableThatIsHeldNoLongerShowsWhyItsLastPollFailed() {
        create(UNSTAGED, Mode.FULL);
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        handler = (any, call) -> {
            if (call.name().equals("snapshot")) {
                throw new Failure(Reason.LOCK_TIMEOUT, "the table is locked", Problem.RETRIED);
            }
            return call.make();
        };
        assertThat(sync(node).allProblems())
                .extracting(Problem::message)
                .singleElement()
                .asString()
                .contains("locked");

        addColumn();
        FlowReport report = sync(node);

        assertThat(report.openHolds()).extracting(HoldReport::scope).containsExactly(Scope.TABLE);
        assertThat(report.allProblems()).isEmpty();
    }

    @Test
    void aCheckThatFindsTheLogLostNoLongerShowsWhyTheLastOneFailed() {
        create(UNSTAGED, Mode.CDC);
        Node first = start(Flow.Role.FOLLOW);
        sync(first);
        first.kill();
        world.source.dropCaptures();
        AtomicBoolean failed = new AtomicBoolean();
        handler = (any, call) -> {
            if (call.name().equals("views") && !failed.getAndSet(true)) {
                throw new Failure(Reason.LOCK_TIMEOUT, "the catalog is locked", Problem.RETRIED);
            }
            return call.make();
        };

        Node second = start(Flow.Role.FOLLOW);
        for (int left = 3000; left > 0 && !failed.get(); left--) {
            world.tasks.step();
        }
        assertThat(failed).isTrue();

        FlowReport report = sync(second);

        assertThat(report.openHolds()).extracting(HoldReport::scope).containsExactly(Scope.PIPELINE);
        assertThat(report.problems()).isEmpty();
    }

    @Test
    void aDivergedTableThatIsRenamedAsItIsReleasedListsNoCellThatIsNoLongerHeld() {
        create(STAGED, Mode.FULL);
        String column = table.shape().column(TEXT_COLUMN).orElseThrow().name();
        table.stream.types.put(column, MemoryDialect.VARCHAR.sql());
        Node first = start(Flow.Role.FOLLOW);
        sync(first);
        Map<TableName, SinkRows> backup = world.state.tables();
        world.source.commit(tx -> tx.insert(
                table.id, Map.of(Subject.ID_COLUMN, "100", Subject.CURSOR_COLUMN, "100", TEXT_COLUMN, "x".repeat(9))));
        sync(first);
        assertThat(SinkView.records(world.sink, "held_cells")).isNotEmpty();
        first.kill();
        world.state.restore(backup);
        world.state.expireLeases();
        table.stream.excluded.add(column);
        table.stream.types.clear();
        SourceTable was = table.shape();
        world.source.commit(
                tx -> tx.alter(table.id, new TableName(Spec.SOURCE_SCHEMA, "a_1"), was.columns(), was.key()));

        Node second = start(Flow.Role.FOLLOW);
        HoldReport hold = sync(second).openHolds().stream()
                .filter(Backups::isDivergence)
                .findFirst()
                .orElseThrow();
        second.flow.submit(Map.of(
                hold.name(),
                List.of(new Request("command", Action.APPLY, null, null, null, null, hold.sql(Action.APPLY), false))));

        assertThat(sync(second).openHolds()).noneMatch(Backups::isDivergence);
        assertThat(SinkView.records(world.sink, "held_cells"))
                .noneMatch(cell -> !cell.get("table_id").endsWith("/stale"));
    }

    @Test
    void withNoKeyAnUpdateOfARowThatMissedAChangeDoesNotLoseTheSinksOwnValue() {
        create(UNSTAGED, Mode.CDC, false);
        insert(100);
        Node first = start(Flow.Role.FOLLOW);
        sync(first);
        SinkView view = new SinkView(world);
        new People(world, view, new Invariants(world, view), null).annotate(table);
        first.kill();
        update("100", "missed");
        world.source.dropCaptures();
        Node second = start(Flow.Role.FOLLOW);
        HoldReport lost = sync(second).openHolds().get(0);
        handler = (any, call) -> {
            if (call.name().equals("snapshot")) {
                throw new Failure(Reason.LOCK_TIMEOUT, "the table is locked", Problem.RETRIED);
            }
            return call.make();
        };
        second.flow.submit(Map.of(
                lost.name(),
                List.of(new Request(
                        "command", Action.RESYNC, null, null, null, null, lost.sql(Action.RESYNC), false))));
        pass(20);
        update("100", "logged");
        pass(20);
        handler = (any, call) -> call.make();

        assertThat(sync(second).openHolds())
                .flatExtracting(HoldReport::changes)
                .extracting(Change::kind)
                .contains(Change.Kind.ROWS_UNMATCHED);
        assertThat(view.table(table).orElseThrow().rows().values()).allMatch(row -> row.containsKey(People.NOTE));
    }

    private void update(String key, String text) {
        table.rows().forEach((serial, row) -> {
            if (key.equals(row.get(Subject.ID_COLUMN))) {
                Map<Integer, String> next = new HashMap<>(row);
                next.put(TEXT_COLUMN, text);
                world.source.commit(tx -> tx.update(table.id, serial, next));
            }
        });
    }

    private static HoldReport divergence(FlowReport report) {
        assertThat(report.openHolds())
                .singleElement()
                .matches(Backups::isDivergence)
                .extracting(HoldReport::scope)
                .isEqualTo(Scope.TABLE);
        return report.openHolds().get(0);
    }

    @Test
    void aSyncDoesNotReportTheFailureOfAReadThatBeganBeforeIt() {
        create(UNSTAGED, Mode.FULL);
        Node node = start(Flow.Role.FOLLOW);
        sync(node);
        insert(100);
        List<CompletableFuture<FlowReport>> answers = new ArrayList<>();
        handler = (any, call) -> {
            if (call.name().equals("snapshot") && answers.isEmpty()) {
                answers.add(node.flow.sync());
                pass(1);
                throw new Failure(Reason.LOCK_TIMEOUT, "the table is locked", Problem.RETRIED);
            }
            return call.make();
        };
        pass(30);
        assertThat(answers.get(0))
                .isCompletedWithValueMatching(report -> report.allProblems().isEmpty());
        assertThat(keys()).contains("100");
    }
}
