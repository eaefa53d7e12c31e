package dev.schemahold.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.TypeChanges;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;

/** Short histories with a fault at a chosen call, or with a clock that the test moves. The table is {@code shop.a}, with a key unless a test says otherwise. */
abstract class ScriptedHistory {
    static final long UNSTAGED = 1;
    static final long STAGED = 2;
    static final int TEXT_COLUMN = 3;

    private final List<Node> nodes = new ArrayList<>();
    BiFunction<Node, Call, Object> handler = (node, call) -> call.make();
    World world;
    Subject table;

    void create(long seed, Mode mode) {
        create(seed, mode, true);
    }

    void create(long seed, Mode mode, boolean keyed) {
        world = new World(seed);
        table = addTable('a', mode, keyed);
    }

    Subject addTable(char letter, Mode mode, boolean keyed) {
        StreamSpec stream = new StreamSpec(letter);
        stream.mode = mode;
        stream.policy = SchemaPolicy.BLOCK;
        stream.typeChanges = TypeChanges.REFUSE;
        Subject added = new Subject(world.source, stream);
        world.spec.streams.add(stream);
        world.subjects.add(added);
        new Application(world).create(added, keyed);
        return added;
    }

    @AfterEach
    void stop() {
        nodes.forEach(Node::kill);
        Logged.clear();
    }

    Node start(Flow.Role role) {
        Node node = new Node("process", world, role, (caller, call) -> handler.apply(caller, call));
        nodes.add(node);
        return node;
    }

    FlowReport sync(Node node) {
        CompletableFuture<FlowReport> answer = node.flow.sync();
        for (int left = 3000; left > 0 && !answer.isDone(); left--) {
            world.tasks.step();
        }
        assertThat(answer).isCompleted();
        return answer.join();
    }

    void pass(int seconds) {
        world.tasks.runFor(Duration.ofSeconds(seconds));
    }

    void insert(int key) {
        world.source.commit(tx -> tx.insert(
                table.id,
                Map.of(Subject.ID_COLUMN, Integer.toString(key), Subject.CURSOR_COLUMN, Integer.toString(key))));
    }

    List<String> keys() {
        return new SinkView(world)
                .table(table).orElseThrow().rows().values().stream()
                        .map(row -> row.get(Subject.ID))
                        .toList();
    }
}
