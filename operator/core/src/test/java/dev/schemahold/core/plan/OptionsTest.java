package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Option;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways out of a finding. Each row has the steps before the table is created, and those that lead to the finding. */
class OptionsTest {
    private static Scene held(String before, String steps) {
        return Scene.created(before).then(steps).then("plan");
    }

    private static List<Option> options(Scene scene) {
        return scene.options(scene.findings().get(0));
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
                            | retype n bigint                       | apply newVersion restore discard
                            | retype id bigint                      | apply restore discard
                            | retype n text                         | apply newVersion replaceColumn resync restore discard
                            | retype s int                          | resync apply newVersion replaceColumn restore discard
                            | sink add note text; retype s int      | replaceColumn apply newVersion resync restore discard
        mode=incremental    | retype s int                          | replaceColumn apply newVersion resync restore discard
        mode=incremental    | sink view s; retype s int             | apply newVersion resync restore discard
        mode=schemaOnly     | retype n text                         | apply restore discard
        key none            | retype n bigint                       | apply restore discard
        n.type=smallint     | park n                                | apply restore discard
        n.nullable=false    | park n                                | restore discard
        policy=quarantine   | add c int                             | apply restore discard
                            | sink add c int filled; add c int      | replaceColumn apply restore discard
        policy=quarantine   | drop n                                | discard apply
                            | exclude=s                             | apply discard
                            | sink retype n smallint                | apply discard
        policy=block        | add c int                             | apply restore resync
        policy=block        | retype s int                          | resync apply restore
                            | key n                                 | apply restore resync
                            | park s; key n                         | resync
        mode=incremental    | key none                              |
                            | replace-table                         | resync apply restore
                            | drop-table                            | discard apply
                            | sink drop-table                       | resync
        policy=block        | park n; retype s int; drop-table; plan; discard | apply restore discard
        policy=block        | park n; add c int; drop-table; plan; discard    | apply restore
                            | park n; rename-table u; drop-table; plan; discard | apply restore discard
        truncates=hold      | truncate                              | apply resync discard
                            | conflict missing                      | discard apply resync
        key none            | conflict unmatched note               | apply resync
        key none            | sink add note text; rewrite n         | resync
        later; policy=block |                                       | apply discard
        sink create         |                                       | apply resync
        """)
    void aFindingOffersTheActionsThatSuitItWithTheSafestFirst(String before, String steps, String actions) {
        assertThat(options(held(before, steps)).stream()
                        .map(option -> option.action().label())
                        .collect(joining(" ")))
                .isEqualTo(requireNonNullElse(actions, ""));
    }

    @ParameterizedTest(name = "{0}; {1}; {2}")
    @CsvSource(delimiter = '|', textBlock = """
                            | retype n bigint                   | apply                             | retype n bigint
                            | retype n bigint                   | newVersion                        | add n__v2 bigint; read n
                            | retype n bigint                   | restore                           | refused
                            | retype n bigint                   | sink retype n bigint; plan        | Column TypeWidened
                            | retype n bigint                   | sink retype n bigint; restore     | -
                            | retype n bigint; park n           | discard                           | discard n
                            | retype n bigint; park n           | discard; park n; plan             | Column TypeWidened
                            | retype n bigint; park n           | discard; park n; plan; apply      | retype n bigint; read n; Cell ValueDoesNotFit
                            | retype n bigint                   | discard; retype n text; plan      | Column TypeChanged; park all n
                            | retype n text                     | apply                             | retype n text; read n
                            | retype n text                     | replaceColumn                     | rename n n__old; add n text; read n
        n.type=smallint     | park n                            | apply                             | retype n int; Cell ValueDoesNotFit
        policy=quarantine   | add c int filled                  | apply                             | add c int; read c
        policy=quarantine   | add c int                         | discard                           | discard c; park all c
        policy=quarantine   | rename n m                        | apply                             | rename n m
        policy=quarantine   | rename n m                        | discard                           | -
        policy=quarantine   | drop n                            | apply                             | drop n
        policy=quarantine   | drop n                            | discard                           | -
                            | sink add c int filled; add c int  | replaceColumn                     | rename c c__old; add c int
                            | sink add c int filled; add c int  | apply                             | read c
                            | sink drop n                       | apply                             | add n int; read n
                            | sink retype n smallint            | apply                             | retype n int; read n
                            | exclude=s                         | apply                             | drop s
                            | exclude=s                         | discard                           | -
                            | n.mask=redact                     | apply                             | retype n text; purge n; read n
        policy=block        | add c int; retype n bigint        | apply                             | add c int; retype n bigint
        policy=block        | add c int                         | discard                           | refused
                            | key n                             | apply                             | key n; optional id
                            | park s; key n                     | apply                             | refused
                            | rename-table u                    | apply                             | rename-table u
                            | replace-table                     | apply                             | load diverged
        key none            | replace-table                     | apply                             | -- Every row is then replaced by the source's; load divergedAndApproved
                            | drop-table                        | apply                             | drop-table; idle
                            | drop-table                        | discard                           | -
        truncates=hold      | truncate                          | apply                             | truncate; delete all rows
        truncates=hold      | truncate                          | discard                           | -
        truncates=hold deletes=soft | truncate                  | apply                             | delete all rows
                            | conflict missing                  | apply                             | load diverged
                            | conflict missing                  | discard                           | -
        later; policy=block |                                   | apply                             | create id n s key id; load created
        later; policy=block |                                   | discard                           | idle
        sink create         |                                   | apply                             | add s text; load adopted
        """)
    void aDecisionIsThePlanThatFollowsFromIt(String before, String steps, String decision, String outcome) {
        assertThat(held(before, steps).then(decision).outcome()).isEqualTo(outcome);
    }

    @ParameterizedTest(name = "{0}; {1}; {2}")
    @CsvSource(delimiter = '|', textBlock = """
                            | retype n bigint                       | apply         | RewritesTable
                            | retype n bigint                       | newVersion    | ReadsSource
                            | retype n bigint                       | discard       | RemovesData
                            | retype n text                         | resync        | RewritesTable ReadsSource RemovesData
        policy=quarantine   | rename n m                            | discard       |
                            | sink add c int filled; add c int      | apply         | ReadsSource RemovesData
                            | sink add c int filled; add c int      | replaceColumn |
        key none            | retype n text                         | apply         | RewritesTable ReadsSource RemovesData
        key=id; key none    | conflict unmatched note               | apply         | RemovesData
                            | conflict missing                      | apply         | ReadsSource RemovesData
        """)
    void anOptionWarnsOfWhatNoStatementShows(String before, String steps, String action, String hazards) {
        assertThat(options(held(before, steps)).stream()
                        .filter(option -> option.action().label().equals(action))
                        .map(option -> option.hazards().stream()
                                .map(hazard -> hazard.code().label())
                                .collect(joining(" "))))
                .containsExactly(requireNonNullElse(hazards, ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "retype n bigint",
                "retype n text",
                "rename n m",
                "drop n",
                "sink drop n",
                "key n",
                "rename-table u"
            })
    void aTableThatTakesNoRowsIsToldNothingOfValues(String steps) {
        Scene scene = held("mode=schemaOnly", steps);

        assertThat(scene.findings().get(0).advice().toString())
                .contains("Mode schemaOnly copies no rows")
                .doesNotContain("held", "queued", "schemaPolicy: version");
        assertThat(options(scene))
                .isNotEmpty()
                .allSatisfy(option -> assertThat(option.effect()).doesNotContain("held", "values", "queued"));
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
                                | retype n bigint        | The rest of the column keeps replicating
                                | sink retype n smallint | The rest of the column keeps replicating
                                | retype n text          | unless readers need this column
            policy=quarantine   | add c int              | unless readers need this column
            policy=quarantine   | rename n m             | Or set "as: n" for m in the stream's columns, which keeps the old name
                                | retype n bigint        | one of them. Or set typeChanges: allow, which applies such changes
            """)
    void aHoldSaysHowMuchItKeepsBackAndWhichSettingWouldEndIt(String before, String steps, String words) {
        Scene scene = held(before, steps);

        assertThat(scene.findings().get(0).advice().toString()).contains(words);
        assertThat(options(scene)).extracting(Option::effect).noneMatch(effect -> effect.contains(" set "));
    }
}
