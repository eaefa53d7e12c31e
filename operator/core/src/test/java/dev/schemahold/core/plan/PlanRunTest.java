package dev.schemahold.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.schema.SourceColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plays seeded histories of changes and decisions, and checks what must be true of every plan. */
class PlanRunTest {
    private static final int SEEDS = 250;
    private static final int STEPS = 14;

    @Test
    void aPreviewIsWhatRunsAndPlanningAgainFindsNothing() {
        for (int seed = 0; seed < SEEDS; seed++) {
            History history = new History(new Random(seed));
            try {
                history.play();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "Seed " + seed + " fails after: " + String.join("; ", history.steps) + "\n" + e, e);
            }
        }
    }

    private static final class History {
        private final Random random;
        private final Scene scene = new Scene();
        private final List<String> steps = new ArrayList<>();

        History(Random random) {
            this.random = random;
        }

        void play() {
            take("mode=" + pick("cdc", "cdc", "full", "schemaOnly") + " versioning="
                    + pick("counter", "timestamp", "type", "typeRenameFirst") + " droppedColumns="
                    + pick("keep", "hold", "drop") + " truncates=" + pick("apply", "hold", "ignore") + " backfill="
                    + pick("true", "false"));
            take(pick("key id", "key id", "key none"));
            run(Map.of(), "plan");
            for (int step = 0; step < STEPS; step++) {
                IntStream.rangeClosed(0, random.nextInt(3)).forEach(i -> take(change()));
                run(Map.of(), "plan");
                if (!scene.findings().isEmpty() && random.nextInt(3) > 0) {
                    decide(pick(scene.findings()));
                }
            }
        }

        private String change() {
            List<String> names = scene.source.shape().columns().stream()
                    .map(SourceColumn::name)
                    .filter(name -> !name.equals("id"))
                    .toList();
            String column = pick(names);
            String free = pick(Stream.of("a", "b", "c", "d", "n", "s")
                    .filter(name -> !names.contains(name))
                    .toList());
            String type = pick("smallint", "int", "bigint", "char4", "text", "bool");
            return switch (random.nextInt(13)) {
                case 0, 1 -> names.size() < 5 ? "add " + free + " " + type + pick("", " filled") : "";
                case 2 -> names.size() > 1 ? "drop " + column : "";
                case 3 -> "rename " + column + " " + free;
                case 4, 5 -> "retype " + column + " " + type;
                case 6 -> pick("rewrite " + column, "retype id " + pick("int", "bigint"));
                case 7 -> "park " + column;
                case 8, 9 ->
                    "policy=" + pick("accept", "version", "quarantine", "block", "ignore") + " typeChanges="
                            + pick("allow", "refuse");
                case 10 -> pick(column + ".mask=" + pick("redact", "", ""), "exclude=" + pick(column, ""));
                case 11 -> "wait 4";
                default ->
                    pick(
                            "truncate",
                            "detach",
                            "gap",
                            "key id",
                            "key none",
                            "replace-table",
                            "rename-table " + pick("t", "u"));
            };
        }

        private void decide(Finding finding) {
            List<Option> options = scene.options(finding);
            assertThat(options).as("the ways out of %s", finding).isNotEmpty();
            Option option = pick(options);
            if (option.action() == Action.RESYNC) {
                steps.add("resync");
                assertThat(scene.rebuild().migration().sql()).isEqualTo(option.sql());
                assertThat(run(Map.of(), "plan").sql())
                        .as("what is left after a resync")
                        .isEmpty();
            } else if (option.action() != Action.RESTORE) {
                PlanRun run = run(
                        Map.of(finding.subject(), option.action()),
                        option.action().label() + " " + finding.subject());
                assertThat(run.refusal()).isNull();
                assertThat(run.sql()).as("the SQL that the option showed").isEqualTo(option.sql());
            }
        }

        private PlanRun run(Map<String, Action> decisions, String step) {
            steps.add(step);
            PlanRun preview = PlanRun.preview(scene.input(), decisions);
            PlanRun run = scene.run(decisions);
            assertThat(run.sql()).as("the SQL of the preview").isEqualTo(preview.sql());
            assertThat(run.plan().findings())
                    .as("the findings of the preview")
                    .isEqualTo(preview.plan().findings());

            PlanRun again = PlanRun.preview(scene.input(), Map.of());
            assertThat(again.sql()).as("the SQL of the next plan").isEmpty();
            assertThat(again.followup())
                    .as("what the next plan asks of the rows")
                    .isEqualTo(Followup.NONE);
            assertThat(again.after().accepted())
                    .as("what the next plan accepts")
                    .isEqualTo(run.after().accepted());
            assertThat(again.plan().findings())
                    .as("the findings of the next plan")
                    .isEqualTo(run.plan().findings());
            return run;
        }

        private void take(String step) {
            steps.add(step);
            scene.then(step);
        }

        private String pick(String... choices) {
            return pick(List.of(choices));
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
