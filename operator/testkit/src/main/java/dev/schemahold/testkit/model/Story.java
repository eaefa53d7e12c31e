package dev.schemahold.testkit.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.fault.Faults;
import dev.schemahold.testkit.model.SourceTraits.Ability;
import dev.schemahold.testkit.suite.Rig;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes up one history and plays it as it goes, since its decisions depend on the holds that open. */
final class Story {
    private static final int CHAPTERS = 7;
    private static final int FAULTS_IN_A_CHAPTER = 3;
    private static final int MOST_RELEASE_ROUNDS = 40;

    private final Random random;
    private final Rig rig;
    private final Vocabulary sql;
    private final SourceTraits source;
    private final Stagehand stage;
    private final String mode;
    private final List<RandomTable> tables = new ArrayList<>();

    /** Tables whose values someone has discarded, so that they rightly differ until they are read again. */
    private final Set<RandomTable> waived = new HashSet<>();

    /** One statement in so many is DDL, and one hold in so many is decided in a chapter. Calm stories keep values parked for long. */
    private final int calm;

    private final Set<RandomTable.Feature> features = EnumSet.noneOf(RandomTable.Feature.class);

    private boolean ignoring;

    /** Whether the flow may be stopped for a decision, so that the next fault finds the release still to do. */
    private boolean decidesAtRest;

    Story(Random random, Rig rig, Vocabulary sql, SourceTraits source, Stagehand stage) {
        this.source = source;
        this.random = random;
        this.rig = rig;
        this.sql = sql;
        this.stage = stage;
        mode = pick(source.modes());
        calm = List.of(3, 6, 12).get(random.nextInt(3));
    }

    void tell() {
        begin(somePolicy());
        tell(CHAPTERS, this::disturb);
    }

    /** With faults in each chapter. The first comes while the last chapter's decisions are being carried out. */
    void tell(String policy, int chapters, Faults faults) {
        decidesAtRest = true;
        stage.play("set lockTimeout=1s");
        chooseFeatures();
        begin(policy);
        stage.play("sync stepwise");
        tell(chapters, () -> {
            for (int left = FAULTS_IN_A_CHAPTER; left > 0; left--) {
                suffer(faults);
            }
            if (chance(10)) {
                choosePolicy(somePolicy());
            } else if (chance(3)) {
                editPipeline();
            }
        });
    }

    private void chooseFeatures() {
        if (chance(2)) {
            features.add(RandomTable.Feature.HIDDEN_COLUMN);
            stage.play(pick("column * %s mask=redact", "stream * excludeColumns=%s")
                    .replace("%s", RandomTable.HIDDEN));
        }
        if (chance(3) && source.has(Ability.PARTITIONS)) {
            features.add(RandomTable.Feature.PARTITIONS);
        }
        if (chance(3)
                && source.has(Ability.CONSTRAINTS)
                && rig.destination().state().isEmpty()) {
            features.add(RandomTable.Feature.CONSTRAINTS);
            stage.play("set carry=indexes,constraints");
        }
    }

    private void editPipeline() {
        switch (random.nextInt(3)) {
            case 0 -> {
                stage.play("stream * suspend=true");
                stage.play("sync stepwise");
                change();
                stage.play("stream * suspend=false");
            }
            case 1 ->
                stage.play("set "
                        + pick("droppedColumns=keep", "droppedColumns=hold", "truncates=apply", "truncates=hold"));
            default ->
                stage.play("set mode="
                        + (mode.equals("incremental")
                                ? mode
                                : pick(source.modes().stream()
                                        .distinct()
                                        .filter(other -> !other.equals("incremental"))
                                        .toList())));
        }
    }

    private void suffer(Faults faults) {
        boolean racing = chance(2);
        if (!racing) {
            change();
        }
        String fault = faults.choose(random);
        stage.play("fault " + fault);
        if (racing) {
            stage.play("start");
        }
        if (Faults.undoesSource(fault)) {
            // The tables' shapes must stay as the history knows them.
            stage.play("source " + several(1 + random.nextInt(6), someTable()::write));
        } else {
            change();
        }
        stage.play("heal");
    }

    private void change() {
        RandomTable table = someTable();
        stage.play("source " + several(1 + random.nextInt(6), () -> chance(calm) ? table.alter() : table.write()));
    }

    private void tell(int chapters, Runnable disturbance) {
        for (int chapter = 0; chapter < chapters; chapter++) {
            disturbance.run();
            stage.play("sync stepwise");
            audit("audit");
            decide();
        }
        releaseEverything();
        audit("agreed");
    }

    private void begin(String policy) {
        boolean incremental = mode.equals("incremental");
        boolean keyless = !incremental && chance(3) && source.has(Ability.KEYLESS_TABLES);
        stage.play("set mode=" + mode + " versioning=" + pick("counter", "timestamp", "type", "typeRenameFirst")
                + " droppedColumns=" + pick("keep", "hold", "drop dropAfter=0s") + " truncates="
                + pick("apply", "apply", "hold")
                + (!keyless && !incremental && chance(4) ? " deletes=soft" : ""));
        choosePolicy(policy);
        stage.play("stream * cursor=rev"
                + (keyless
                        ? ""
                        : " quarantine=" + pick("cell", "cell", "row") + " held="
                                + pick("setNull", "setNull", "last")));
        stage.play("source " + sql.setUp());
        tables.add(new RandomTable(random, sql, source, "t", !keyless, incremental, features));
        if (chance(4)) {
            tables.add(new RandomTable(random, sql, source, "u", true, incremental, features));
        }
        for (RandomTable table : tables) {
            stage.play("source " + table.create() + "; " + several(7, table::insert));
        }
        if (chance(4)) {
            stage.play("column * t2 type=" + sql.type(Kind.SHORT_TEXT));
        }
        if (!keyless && chance(5)) {
            stage.play("stream * group=t1,t3");
        }
        if (!chance(3)) {
            stage.play("sync stepwise");
            if (source.has(Ability.COLUMN_CHANGES)) {
                stage.play("source " + tables.get(0).widen("t1"));
            }
        }
    }

    private String somePolicy() {
        return pick("accept", "accept", "accept", "version", "version", "quarantine", "quarantine", "block", "ignore");
    }

    private void choosePolicy(String wanted) {
        String policy = wanted.equals("ignore") && !source.has(Ability.RESYNC) ? "accept" : wanted;
        if (ignoring) {
            tables.forEach(RandomTable::passedOver);
        }
        ignoring = policy.equals("ignore");
        stage.play("set schemaPolicy=" + policy + " typeChanges=" + pick("refuse", "allow"));
    }

    /** Changes the source, while the flow is stopped, idle or hard at work. */
    private void disturb() {
        if (chance(10)) {
            choosePolicy(somePolicy());
        }
        if (chance(3)) {
            stage.play("stop");
        }
        boolean racing = chance(2);
        if (racing) {
            stage.play("start");
        }
        for (int left = 1 + random.nextInt(5); left > 0; left--) {
            change();
            if (racing && chance(8)) {
                stage.play("stop");
                stage.play("start");
            }
        }
        if (racing && chance(10)) {
            stage.play("disconnect " + pick("source", "destination"));
        }
        if (mode.equals("incremental") && chance(4)) {
            RandomTable table = someTable();
            stage.play("begin source " + table.insertApart());
            stage.play("source " + table.insertApart());
            stage.play("sync stepwise");
            stage.play("commit");
        }
    }

    private void audit(String verb) {
        stage.play("current");
        boolean hides = features.contains(RandomTable.Feature.HIDDEN_COLUMN);
        if (hides) {
            stage.play("absent " + RandomTable.SECRET);
        }
        List<HoldReport> holds = rig.report().openHolds();
        for (RandomTable table : tables) {
            boolean queued = holds.stream()
                    .anyMatch(hold ->
                            hold.scope() == Scope.PIPELINE || (hold.scope() == Scope.TABLE && concerns(hold, table)));
            Stream<String> unread = holds.stream()
                    .filter(hold -> hold.scope() == Scope.COLUMN && concerns(hold, table))
                    .filter(hold -> !Set.of(Change.Kind.COLUMN_DROPPED, Change.Kind.COLUMN_RENAMED)
                            .contains(hold.changes().get(0).kind()))
                    .filter(hold -> table.refilled(columnOf(hold))
                            || suspectsHidden(hold)
                            || (opens(hold, Change.Kind.COLUMN_ADDED) && table.wasPassedOver(columnOf(hold))))
                    .map(Story::columnOf);
            String excused = Stream.concat(unread, hides ? Stream.of(RandomTable.HIDDEN) : Stream.empty())
                    .collect(joining(","));
            if (!queued && !waived.contains(table) && !ignoring) {
                stage.play(verb + " " + table.name() + " key=" + String.join(",", table.key())
                        + (mode.equals("incremental") ? " keeps=true" : "")
                        + (source.has(Ability.COLUMN_IDS) ? "" : " renames=false")
                        + (source.has(Ability.RESYNC) ? "" : " verify=false")
                        + (excused.isEmpty() ? "" : " excused=" + excused));
            }
        }
    }

    /** A hold's changes keep a column's name as it was, and its message begins with the present one. */
    private static String columnOf(HoldReport hold) {
        return hold.message().split(" ", 2)[0].toLowerCase(Locale.ROOT);
    }

    private static boolean opens(HoldReport hold, Change.Kind kind) {
        return hold.changes().get(0).kind() == kind;
    }

    /** A table that someone has turned down stays out, and there would be nothing to compare. */
    private static List<Action> offered(HoldReport hold) {
        return hold.options().stream()
                .map(Option::action)
                .filter(action -> !opens(hold, Change.Kind.TABLE_ADDED) || action != Action.DISCARD)
                .toList();
    }

    /** Asks for any action on some holds. The next chapter's changes may well overtake the request. */
    private void decide() {
        boolean atRest = decidesAtRest && chance(2);
        if (atRest) {
            stage.play("stop");
        }
        for (HoldReport hold : rig.report().openHolds()) {
            List<Action> offered = offered(hold).stream()
                    .filter(action -> action != Action.DISCARD || source.has(Ability.RESYNC))
                    .toList();
            if (!offered.isEmpty() && (hold.scope() == Scope.TABLE ? !chance(4) : chance(calm))) {
                ask(hold, chance(3) ? offered.get(random.nextInt(offered.size())) : offered.get(0));
            }
        }
        if (!atRest && chance(2)) {
            stage.play("sync stepwise");
        }
    }

    private void releaseEverything() {
        if (ignoring) {
            stage.play("set schemaPolicy=accept");
            ignoring = false;
        }
        stage.play("sync stepwise");
        for (int round = 0; round < MOST_RELEASE_ROUNDS; round++) {
            List<HoldReport> holds = rig.report().openHolds();
            if (holds.isEmpty() && (waived.isEmpty() || !source.has(Ability.RESYNC))) {
                return;
            }
            if (holds.isEmpty()) {
                tables.stream().filter(waived::remove).forEach(table -> stage.play("resync " + table.name()));
            } else {
                holds.forEach(hold -> ask(hold, wayOut(hold)));
                stage.play("sync stepwise");
            }
        }
        assertThat(rig.report().openHolds()).as("holds that no release ends").isEmpty();
    }

    /** Reading the source again would hide what the parked values are worth, so it is the last resort. */
    private Action wayOut(HoldReport hold) {
        List<Action> offered = offered(hold);
        List<Action> preferred =
                hold.state() == HoldState.REFUSED && !opens(hold, Change.Kind.TABLE_ADDED) && !onlyLacksApply(hold)
                        ? List.of(Action.REPLACE_COLUMN, Action.NEW_VERSION, Action.RESYNC, Action.DISCARD)
                        : List.of(Action.APPLY, Action.NEW_VERSION, Action.RESYNC, Action.DISCARD);
        return preferred.stream()
                .filter(offered::contains)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No way out of " + hold));
    }

    /** Whether a restore was refused, where nothing but apply is left. */
    private static boolean onlyLacksApply(HoldReport hold) {
        return hold.request() != null
                && hold.request().action() == Action.RESTORE
                && offered(hold).equals(List.of(Action.APPLY, Action.RESTORE));
    }

    /** Whether its column is not read, as it may be the hidden one under another name. The way out is an edit of the Pipeline. */
    private static boolean suspectsHidden(HoldReport hold) {
        return hold.scope() == Scope.COLUMN && hold.message().contains("unmasked: true");
    }

    private void ask(HoldReport hold, Action action) {
        if (suspectsHidden(hold)) {
            stage.play("column * " + columnOf(hold) + " unmasked=true");
            return;
        }
        // Its advice is to have Debezium take a blocking snapshot, which no history does.
        boolean leavesRows = hold.changes().contains(WriteConflicts.NOT_FOUND);
        if (leavesRows
                || (action == Action.DISCARD
                        && hold.changes().stream().anyMatch(change -> change.kind() != Change.Kind.COLUMN_DROPPED))) {
            tables.stream().filter(table -> concerns(hold, table)).forEach(waived::add);
        }
        Change change = hold.changes().get(0);
        stage.play("decide " + hold.stream() + " " + change.kind().label() + " " + Stagehand.subject(change) + " "
                + action.label());
    }

    /** A table keeps its first letter through every rename. */
    private boolean concerns(HoldReport hold, RandomTable table) {
        return String.valueOf(hold.stream())
                .startsWith(rig.streamOf(table.name().substring(0, 1)));
    }

    private RandomTable someTable() {
        return tables.get(random.nextInt(tables.size()));
    }

    private static String several(int count, Supplier<String> statement) {
        return Stream.generate(statement).limit(count).collect(joining("; "));
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
