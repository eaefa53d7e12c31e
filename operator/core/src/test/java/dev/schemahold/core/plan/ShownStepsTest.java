package dev.schemahold.core.plan;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Finding;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShownStepsTest {

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            two new columns                       | add a int; add b int                                            | true
            a column is renamed and widened       | rename n m; retype m bigint                                     | true
            a new column takes a name that is left | rename n m; add n text                                         | true
            two new columns have one name         | add a text; plan; park a; drop a; add a int                     | false
            each shows the rename of a kept column | drop n; add n text; plan; discard; park n; drop n; add n bigint | false
            """)
    void requestsShareAMigrationOnlyIfItHasNoStepThatWasNotShown(String name, String steps, boolean shared) {
        Scene scene = Scene.created("").then("policy=quarantine").then(steps).then("plan");
        PlanInput in = scene.input();
        Map<String, Action> all = scene.findings().stream().collect(toMap(Finding::subject, any -> Action.APPLY));
        List<PlanRun> separate = all.keySet().stream()
                .map(subject -> PlanRun.preview(in, Map.of(subject, Action.APPLY)))
                .toList();
        PlanRun joint = PlanRun.preview(in, all);

        assertThat(separate).hasSize(2);
        assertThat(ShownSteps.cover(separate, joint)).as("%s", joint.sql()).isEqualTo(shared);
    }
}
