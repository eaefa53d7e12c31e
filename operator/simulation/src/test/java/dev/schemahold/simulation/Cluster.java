package dev.schemahold.simulation;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The processes that run the flow, and all that goes wrong between them and the databases. */
final class Cluster {
    private static final int MOST_TASKS = 3000;
    private static final String SIMULATED = "a simulated failure";
    private static final Set<String> COMMITS = Set.of("commit", "migrate", "finish");

    private final World world;
    private final Dice dice;
    private final SinkView view;
    private final Invariants invariants;
    private final Runnable changeSource;
    private final List<Node> writers = new ArrayList<>();
    private final Map<CompletableFuture<FlowReport>, Node> orders = new HashMap<>();
    private final Node observer;
    private int started;
    private Trap trap;
    private boolean racing;

    enum Fault {
        /** The process dies before the call. */
        KILL,
        /** The call takes effect, and the process dies. */
        KILL_AFTER,
        /** The call does not reach the server. */
        OUTAGE,
        /** The call takes effect, and fails. */
        LOST_REPLY,
        LOCK_TIMEOUT,
        /** The process freezes, a second one takes the lease and works, and the first goes on with its call. */
        TAKEOVER
    }

    /** A fault that waits for the last of so many calls of some kinds. */
    private record Trap(Fault fault, Predicate<Call> counts, int left) {}

    Cluster(World world, SinkView view, Invariants invariants, Runnable changeSource) {
        this.view = view;
        this.world = world;
        this.invariants = invariants;
        this.changeSource = changeSource;
        dice = world.timing;
        observer = new Node("the observer", world, Flow.Role.OBSERVE, this::handle);
        // It reads the records when it is asked, which saves a third of a run's time.
        observer.threads.stopTimers();
    }

    /** A process that is or may become the writer, started if there is none. */
    Node writer() {
        return writers.isEmpty() ? start() : dice.pick(writers);
    }

    Node observer() {
        return observer;
    }

    private Node start() {
        Node node = new Node("process " + ++started, world, Flow.Role.FOLLOW, this::handle);
        writers.add(node);
        return node;
    }

    /** Gives every process the spec as it is now. */
    void update() {
        Stream.concat(writers.stream(), Stream.of(observer)).forEach(node -> node.flow.update(node.settings()));
    }

    /** Closes each writer's engine in good order. */
    void stop() {
        for (Node node : List.copyOf(writers)) {
            node.engine.close();
            kill(node);
        }
    }

    void killAll() {
        List.copyOf(writers).forEach(this::kill);
        observer.kill();
    }

    private void kill(Node node) {
        node.kill();
        writers.remove(node);
    }

    void setTrap() {
        Fault fault = world.dice.of(Fault.values());
        trap = switch (world.dice.below(3)) {
            case 0 ->
                new Trap(
                        fault,
                        call -> call.name().equals("migrate") || call.name().equals("finish"),
                        1);
            case 1 -> new Trap(fault, call -> COMMITS.contains(call.name()), 1 + world.dice.below(6));
            default -> new Trap(fault, call -> !call.name().equals("next"), 1 + world.dice.below(80));
        };
    }

    /** Runs so many tasks, while the source changes and they overtake each other. */
    void work(int count) {
        racing = true;
        for (int left = count; left > 0; left--) {
            writer();
            world.tasks.step();
        }
        racing = false;
    }

    /** Orders a resync, and does not wait for it. */
    void order(Resync resync) {
        Node node = writer();
        orders.put(node.flow.resync(resync), node);
    }

    /** Syncs, with no fault on the way and no earlier order left to overtake it, and gives the report. */
    FlowReport sync() {
        for (int left = MOST_TASKS; hasOrders(); left--) {
            Violation.unless(left > 0, () -> "an order is never answered");
            writer();
            world.tasks.step();
        }
        return await(Flow::sync);
    }

    private boolean hasOrders() {
        orders.entrySet()
                .removeIf(order ->
                        order.getKey().isDone() || order.getValue().threads.dead());
        return !orders.isEmpty()
                || view.state("orders").anyMatch(order -> order.get("state").contains("\"done\":false"));
    }

    FlowReport await(Function<Flow, CompletableFuture<FlowReport>> order) {
        Object failure = null;
        for (int attempt = 0; attempt < 4; attempt++) {
            Trap waiting = trap;
            Node node = writer();
            CompletableFuture<FlowReport> answer = order.apply(node.flow);
            for (int left = MOST_TASKS; !answer.isDone() && !node.threads.dead(); left--) {
                Violation.unless(
                        left > 0,
                        () -> "the flow never catches up\n  "
                                + node.flow.report().streams());
                world.tasks.step();
            }

            failure = answer.handle((report, thrown) -> thrown != null ? thrown : simulatedProblem(report))
                    .getNow(null);
            if (answer.isDone() && failure == null && (waiting == null || trap != null)) {
                return answer.join();
            }
        }
        throw new Violation("the flow cannot catch up: " + failure);
    }

    /** A table's round that met a fault just before a sync began may be reported by it. Under a Pipeline hold it is not tried again. */
    private static Problem simulatedProblem(FlowReport report) {
        boolean stopped = report.openHolds().stream().anyMatch(hold -> hold.scope() == Scope.PIPELINE);
        return report.streams().stream()
                .flatMap(stream -> Stream.ofNullable(stream.problem()))
                .filter(problem -> !stopped && problem.message().contains(SIMULATED))
                .findFirst()
                .orElse(null);
    }

    /** Leaves one process, which may be the one that waits for the lease. */
    void killSpare() {
        if (writers.size() > 1) {
            Node node = writer();
            world.trace.say("kill " + node.name);
            kill(node);
        }
    }

    void disarm() {
        trap = null;
    }

    private Object handle(Node node, Call call) {
        world.trace.calls = 31 * world.trace.calls + call.name().hashCode();
        Fault fault =
                node != observer && world.tasks.depth() > 0 && !node.threads.dead() ? interfere(node, call) : null;
        if (node.threads.dead()) {
            throw new Tasks.Killed();
        }
        if (fault == Fault.OUTAGE || fault == Fault.LOCK_TIMEOUT) {
            throw new Failure(
                    fault == Fault.OUTAGE ? Reason.UNREACHABLE : Reason.LOCK_TIMEOUT, SIMULATED, Problem.RETRIED);
        }
        invariants.beforeCall(call);
        Object result = call.make();
        invariants.afterCall(node);
        if (fault == Fault.KILL_AFTER) {
            kill(node);
            throw new Tasks.Killed();
        }
        if (fault == Fault.LOST_REPLY) {
            if (result instanceof AutoCloseable opened) {
                // The server frees whatever belongs to a connection that is gone.
                closeQuietly(opened);
            }
            throw new Failure(Reason.UNREACHABLE, SIMULATED, Problem.RETRIED);
        }
        return result;
    }

    private static void closeQuietly(AutoCloseable opened) {
        try {
            opened.close();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** Does what happens just before a call, and gives the fault that the call meets, if any. */
    private Fault interfere(Node node, Call call) {
        if (racing
                && world.tasks.depth() == 1
                && dice.oneIn(call.method().getDeclaringClass().getPackageName().endsWith("source") ? 25 : 300)) {
            changeSource.run();
        }
        if (world.tasks.depth() == 1 && dice.oneIn(30)) {
            world.tasks.runOne(threads -> true);
        }
        if (trap == null || node.threads.dead() || !trap.counts().test(call)) {
            return null;
        }
        Fault fault = trap.fault();
        trap = trap.left() == 1 ? null : new Trap(fault, trap.counts(), trap.left() - 1);
        if (trap != null) {
            return null;
        }
        world.trace.say("fault " + fault + " in " + node.name + " at " + call);
        world.trace.reach("fault", fault);
        if (COMMITS.contains(call.name())) {
            world.trace.reach("fault", fault + " at " + (call.name().equals("commit") ? "a commit" : "DDL"));
        }
        if (fault == Fault.KILL) {
            kill(node);
        } else if (fault == Fault.TAKEOVER) {
            takeOver(node);
        }
        return fault;
    }

    private void takeOver(Node frozen) {
        world.state.expireLeases();
        Node second =
                writers.stream().filter(node -> node != frozen).findFirst().orElseGet(this::start);
        for (int left = 1 + dice.below(30); left > 0; left--) {
            world.tasks.step(second.threads::equals);
            if (racing && dice.oneIn(10)) {
                changeSource.run();
            }
        }
    }
}
