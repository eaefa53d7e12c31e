package dev.schemahold.testkit.fault;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.testkit.sandbox.Disks;
import dev.schemahold.testkit.suite.DuckDbEnd;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.IcebergEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.StagedEnd;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The faults that can strike one flow, one at a time. */
public final class Faults {
    private static final List<String> RECORDS =
            List.of("held_values", "spool", "history", "tables", "sources", "flows", "columns", "intents", "statuses");

    static final String RESTORE = "restore-";

    /** The longest that the flow is left to struggle with a fault. */
    static final Duration STRUGGLE = Duration.ofMillis(1500);

    /** A pool trusts a connection that was used within half a second, so a dead one is found out only after that. */
    private static final Duration POOL_TRUST = Duration.ofMillis(600);

    private final Deployment deployment;
    private final Rig rig;
    private final Map<String, Fault> known = new TreeMap<>();
    private final Map<String, Integer> tally;
    private String name = "";
    private int number;
    private @Nullable Tripwire pending;
    private volatile Runnable mend = () -> {};

    /** Each fault that strikes is counted in the tally, by name. */
    public Faults(SourceSite source, Site destination, Deployment deployment, Map<String, Integer> tally) {
        this.deployment = deployment;
        this.tally = tally;
        rig = deployment.rig();
        known.putAll(source.faults());
        known.putAll(destination.faults("destination"));
        if (Disks.MOUNTED) {
            known.put("full-disk-destination", new Fault(destination.relay(), 5, destination::fillDisk));
            files(destination.end())
                    .ifPresent(path ->
                            known.put("full-disk-files", new Fault(destination.relay(), 10, () -> Disks.fill(path))));
        }
        known.put("read-only-destination", new Fault(null, 8, () -> {
            destination.readOnly(true);
            return () -> destination.readOnly(false);
        }));
        known.put("full-destination", new Fault(null, 12, () -> {
            String table = "_schemahold." + RECORDS.get(number % RECORDS.size());
            destination.full(table, true);
            return () -> destination.full(table, false);
        }));
        known.put("second-writer", new Fault(null, 6, deployment::rival));
        if (destination.hasTables()) {
            known.put("reader-with-a-lock", new Fault(null, 8, () -> readEverything(destination.end())));
        }
        // A writer that is frozen keeps a DuckDB file from every other.
        if (!destination.end().endpoint().type().equals("duckdb")) {
            known.put("frozen-writer-is-replaced", new Fault(destination.relay(), 1, () -> freeze(destination)));
        }
        known.putAll(deployment.ownFaults());
    }

    /** Where a staged destination has its tables. */
    private static Optional<Path> files(End end) {
        End sink = end instanceof StagedEnd staged ? staged.sink() : end;
        if (sink instanceof IcebergEnd lake) {
            return Optional.of(lake.directory());
        }
        return sink instanceof DuckDbEnd duckDb ? Optional.of(duckDb.file()) : Optional.empty();
    }

    /** Whether the fault's end takes back all that was done at the source during it. */
    public static boolean undoesSource(String description) {
        return description.startsWith(RESTORE + "source");
    }

    private static Runnable readEverything(End end) {
        return end.begin(
                end
                        .query("SELECT table_name FROM information_schema.tables WHERE table_schema = '" + end.schema()
                                + "'")
                        .stream()
                        .map(table -> "; SELECT count(*) FROM " + end.quote(String.valueOf(table.get(0))))
                        .collect(joining("", "SELECT 1", "")));
    }

    /** The writer wakes in the middle of its work, after another has taken over and gone on. */
    private Runnable freeze(Site destination) {
        destination.relay().stall(true);
        return () -> {
            Runnable dismiss = deployment.rival();
            try {
                deployment.awaitRival();
            } finally {
                destination.relay().stall(false);
                struggle();
                dismiss.run();
            }
        };
    }

    /** A fault and its moment, as {@link #begin} takes them. */
    public String choose(Random random) {
        List<String> names = known.entrySet().stream()
                .flatMap(fault -> Collections.nCopies(fault.getValue().weight(), fault.getKey()).stream())
                .toList();
        String chosen = names.get(random.nextInt(names.size()));
        boolean steps = !chosen.endsWith("source") && random.nextInt(3) > 0;
        return String.join(
                " ",
                chosen,
                List.of(Tripwire.Timing.values()).get(random.nextInt(3)).name(),
                (steps ? Tripwire.Messages.STEP : Tripwire.Messages.ANY).name(),
                Integer.toString(
                        1 + random.nextInt(requireNonNull(known.get(chosen)).at() == null ? 9 : steps ? 5 : 40)));
    }

    /** Begins a fault, or sets it to begin at a message: {@code cut-destination AFTER STEP 3}. */
    public void begin(String description) {
        String[] words = description.split(" ", -1);
        name = words[0];
        number = Integer.parseInt(words[3]);
        Fault fault = requireNonNull(known.get(name), name);
        Tripwire wire = new Tripwire(
                Tripwire.Messages.valueOf(words[2]),
                number,
                Tripwire.Timing.valueOf(words[1]),
                () -> mend = fault.strike().get());
        pending = wire;
        if (fault.at() == null) {
            wire.fire();
        } else {
            fault.at().watch(wire);
        }
    }

    /** Has the flow work under the fault, ends the fault, and waits until the flow has caught up with no problem left.
     *
     * @param attend told of the problems after each try
     */
    public void heal(Consumer<List<Problem>> attend) {
        Tripwire wire = requireNonNull(pending);
        struggle();
        // A flow may finish its work in fewer messages than the wire waits for.
        tally.merge(wire.fire() ? name + " (at rest)" : name, 1, Integer::sum);
        endFault();
        await().pollInSameThread()
                .pollDelay(POOL_TRUST)
                .atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(Failure.class)
                .untilAsserted(() -> {
                    List<Problem> problems = rig.sync().allProblems();
                    attend.accept(problems);
                    assertThat(problems).isEmpty();
                });
        deployment.requireCurrent();
    }

    /** Leaves the servers fit for the next test. */
    public void endFault() {
        if (pending != null) {
            pending.disarm();
        }
        Runnable last = mend;
        mend = () -> {};
        last.run();
    }

    private void struggle() {
        rig.beginSync(rig.started())
                .handle((report, failure) -> true)
                .completeOnTimeout(false, STRUGGLE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
