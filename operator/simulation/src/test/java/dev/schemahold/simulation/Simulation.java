package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.simulation.memory.MemoryDialect;
import dev.schemahold.simulation.memory.SinkRows;
import dev.schemahold.simulation.memory.SinkServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** One seeded history of the real engine, between a source and a sink in memory. It throws an {@link AssertionError} at a broken promise. */
final class Simulation {
    static final int STEPS = 60;

    private static final int MOST_RELEASE_ROUNDS = 40;

    private final long seed;
    private final World world;
    private final Dice dice;
    private final SinkView view;
    private final Application application;
    private final Cluster cluster;
    private final People people;
    private final Backups backups;

    /** One statement in so many is DDL. */
    private final int calm;

    private int step;

    Simulation(long seed) {
        this.seed = seed;
        world = new World(seed);
        dice = world.dice;
        calm = dice.of(4, 8, 16);
        view = new SinkView(world);
        application = new Application(world);
        world.trace.say("spec " + world.spec + "; the sink's DDL "
                + (world.sink.dialect().undoesDdl() ? "rolls back" : "commits at once"));
        addTable('a', true);
        addTable('b', dice.oneIn(2));
        Invariants invariants = new Invariants(world, view);
        cluster = new Cluster(world, view, invariants, () -> application.change(calm));
        people = new People(world, view, invariants, cluster);
        backups = new Backups(world, invariants, cluster);
    }

    Trace trace() {
        return world.trace;
    }

    /** The step that it has reached. */
    int step() {
        return step;
    }

    private void addTable(char letter, boolean now) {
        StreamSpec stream = new StreamSpec(letter);
        Subject table = new Subject(world.source, stream);
        world.spec.streams.add(stream);
        world.subjects.add(table);
        boolean ownKey = !now || dice.below(5) < 2;
        stream.namesKey = !ownKey && (dice.oneIn(2) || world.spec.deletes == DestinationSettings.Deletes.SOFT);
        stream.holdsRows = (ownKey || stream.namesKey) && dice.oneIn(4);
        stream.showsLast = dice.oneIn(4);
        People.chooseMode(dice, table, ownKey || stream.namesKey);
        People.choosePolicy(dice, table);
        if (now) {
            application.create(table, ownKey);
            if (dice.oneIn(3)) {
                stream.types.put(table.columns().get(0).name(), MemoryDialect.VARCHAR.sql());
            }
        }
        world.trace.say("stream " + stream);
        world.trace.reach("mode", stream.mode);
    }

    /** Takes the steps that are wanted, and then releases everything. */
    void run(IntPredicate wanted) {
        try {
            for (step = 1; step <= STEPS; step++) {
                if (wanted.test(step)) {
                    world.reseed(seed, step);
                    takeStep();
                    Logged.requireNoError();
                }
            }
            world.reseed(seed, step);
            finish();
            Logged.requireNoError();
        } catch (Violation violation) {
            // An exception within the engine says more than whatever followed from it.
            Logged.requireNoError();
            throw violation;
        } finally {
            cluster.killAll();
            Logged.clear();
        }
    }

    private void takeStep() {
        int roll = dice.below(100);
        if (roll < 28) {
            application.change(calm);
        } else if (roll < 46) {
            work();
        } else if (roll < 56) {
            cluster.setTrap();
            work();
        } else if (roll < 66) {
            catchUp();
        } else if (roll < 82) {
            if (dice.oneIn(2)) {
                catchUp();
            }
            people.decide();
            if (dice.oneIn(3)) {
                cluster.setTrap();
            }
        } else if (roll < 88) {
            people.editStream();
        } else if (roll < 92) {
            people.hide();
        } else if (roll < 95) {
            application.changeTable();
        } else if (roll < 97) {
            people.resync();
        } else {
            disturb();
        }
    }

    private void work() {
        int count = 1 + dice.below(dice.of(4, 12, 30));
        world.trace.say("run " + count + " tasks");
        cluster.work(count);
    }

    private void disturb() {
        switch (dice.below(world.staged() ? 7 : 5)) {
            case 5, 6 ->
                backups.restoreAfter(() -> {
                    application.change(calm);
                    application.change(calm);
                });
            case 4 -> {
                if (world.subjects.stream().allMatch(Subject::isKnownByName)) {
                    world.trace.say("the source moves to another server");
                    cluster.stop();
                    world.sourceServer++;
                    world.source.dropCaptures();
                    for (Subject table : world.subjects) {
                        table.loseIds();
                        table.allowed.gap();
                        // A column that was dropped and added again meanwhile is taken for the old one.
                        table.allowed
                                .sinkOnly
                                .values()
                                .forEach(values -> values.removeIf(
                                        value -> world.origins.of(value).field() != null));
                    }
                }
            }
            case 0 -> {
                world.trace.say("the source loses its log");
                world.source.dropCaptures();
                world.subjects.forEach(table -> table.allowed.gap());
            }
            case 1 -> {
                world.trace.say("suspend the Pipeline for a while");
                world.spec.suspend = true;
                cluster.update();
                requireNoWrite("while the Pipeline is suspended", Duration.ofSeconds(2));
                world.spec.suspend = false;
                cluster.update();
            }
            case 2 -> application.mendKeys();
            default -> {
                world.trace.say("stop every process");
                cluster.stop();
            }
        }
    }

    private void catchUp() {
        if (dice.oneIn(2)) {
            cluster.killSpare();
        }
        world.trace.say("sync");
        FlowReport first = cluster.sync();
        FlowReport report = people.confirmIds(first) ? cluster.sync() : first;
        Violation.unless(
                report.problems().isEmpty(), () -> "the flow has caught up, and has problems: " + report.problems());

        List<HoldReport> holds = people.openHolds();
        if (!holds.isEmpty()) {
            world.trace.say("  holds: " + holds.stream().map(People::describe).collect(joining(", ")));
        }
        List<Subject> clean = world.subjects.stream()
                .filter(table -> new Catchup(world, view, table, report).check())
                .toList();
        for (Subject table : clean) {
            if (dice.oneIn(table.keyed() ? 4 : 2)) {
                people.annotate(table);
                new Catchup(world, view, table, report).noteSinkOnlyValues();
            }
        }
        if (dice.oneIn(8)) {
            rest();
        }
        if (step <= STEPS && !clean.isEmpty() && dice.oneIn(12)) {
            people.damage(dice.pick(clean));
        }
    }

    /**
     * Each half is long enough for a schema check and a timed read. The first check after a load lets the flow forget
     * that load, and a staged table is left alone once two polls have read the same.
     */
    private void rest() {
        world.trace.say("rest");
        cluster.disarm();
        world.tasks.runFor(Duration.ofSeconds(world.staged() ? 23 : 13));
        FlowReport before = cluster.observer().flow.refresh();
        requireNoWrite("at rest", Duration.ofSeconds(12));
        Violation.unless(before.equals(cluster.observer().flow.refresh()), () -> "the report changed at rest");
    }

    private void requireNoWrite(String when, Duration time) {
        List<Map<TableName, SinkRows>> before =
                world.servers().stream().map(SinkServer::tables).toList();
        long transactions = world.sink.transactions();
        world.tasks.runFor(time);
        for (int i = 0; i < before.size(); i++) {
            Map<TableName, SinkRows> was = before.get(i);
            world.servers()
                    .get(i)
                    .tables()
                    .forEach((name, table) -> Violation.unless(
                            table.equals(was.get(name)),
                            () -> name + " was written " + when + ":\n    "
                                    + was.get(name).rows().values() + "\n    "
                                    + table.rows().values()));
        }
        Violation.unless(
                !world.staged() || world.sink.transactions() == transactions,
                () -> "the staged sink was queried " + when);
    }

    /** Releases every hold, and reads again only the tables that people have let differ. The two ends must then be equal. */
    private void finish() {
        cluster.disarm();
        application.mendKeys();
        for (StreamSpec stream : world.spec.streams) {
            if (stream.removed || stream.suspend || stream.policy == SchemaPolicy.IGNORE) {
                stream.removed = false;
                stream.suspend = false;
                stream.policy = stream.policy == SchemaPolicy.IGNORE ? SchemaPolicy.ACCEPT : stream.policy;
                people.edited(stream);
            }
        }
        releaseAll();
        List<Subject> tables = world.subjects.stream()
                .filter(table -> table.exists() && view.name(table).isPresent())
                .toList();
        for (Subject table : tables) {
            if (table.allowed.keepsRows || table.allowed.discardedUntil > 0) {
                world.trace.say("resync " + table);
                cluster.await(flow -> flow.resync(people.whole(table)));
                table.allowed.keepsRows = false;
                table.allowed.discardedUntil = 0;
            }
        }
        releaseAll();
        for (Subject table : tables) {
            Violation.unless(
                    view.held(table).isEmpty(),
                    () -> "no hold is open, and values are still held" + view.describe(table));
        }
        Node node = cluster.observer();
        for (Verification result : node.engine.verify(node.settings(), List.of())) {
            Violation.unless(
                    result.unexplained() == 0 || world.subject(result.stream()).allowed.discardedUntil > 0,
                    () -> "the two ends are equal, and verify says " + result
                            + view.describe(world.subject(result.stream())));
        }
        rest();
    }

    /** Tries each way out in turn. Reading the source again would hide what the held values are worth, so that comes late. */
    private void releaseAll() {
        List<Action> preferred =
                List.of(Action.APPLY, Action.REPLACE_COLUMN, Action.NEW_VERSION, Action.RESYNC, Action.DISCARD);
        Map<String, Integer> tries = new HashMap<>();
        for (int round = 0; round < MOST_RELEASE_ROUNDS; round++) {
            catchUp();
            List<HoldReport> holds = people.openHolds();
            if (holds.isEmpty()) {
                return;
            }
            for (HoldReport hold : holds) {
                List<Option> ways = preferred.stream()
                        .flatMap(action -> hold.options().stream().filter(option -> option.action() == action))
                        .toList();

                if (hold.state() == HoldState.HELD || hold.state() == HoldState.REFUSED) {
                    int tried = tries.merge(hold.name(), 1, Integer::sum) - 1;
                    Violation.unless(
                            tried < 2 * ways.size(),
                            () -> "there is no way out of a hold\n  " + People.describe(hold) + ": " + hold.outcome());
                    people.ask(hold, ways.get(tried % ways.size()));
                }
            }
        }
        throw new Violation("each release leads to another hold");
    }
}
