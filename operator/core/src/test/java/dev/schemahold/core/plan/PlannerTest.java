package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Action;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the planner does without a person. Each row has the steps before the table is created, those after, and the {@link Scene#outcome}. */
class PlannerTest {
    private static void check(String before, String steps, String outcome) {
        assertThat(Scene.created(before).then(steps).then("plan").outcome()).isEqualTo(outcome);
    }

    /** The table of docs/concepts/policies.md. A column for each policy: accept, version, quarantine, block and ignore. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        add c int                          | add c int         | add c int         | Column ColumnAdded; park all c | Table ColumnAdded | -
        add c int filled                   | add c int; read c | add c int; read c | Column ColumnAdded; park all c | Table ColumnAdded | -
        rename n m                         | rename n m        | rename n m        | Column ColumnRenamed | Table ColumnRenamed | -
        drop n                             | -                 | -                 | Column ColumnDropped | Table ColumnDropped | -
        droppedColumns=hold; drop n        | Column ColumnDropped | Column ColumnDropped | Column ColumnDropped | Table ColumnDropped | -
        typeChanges=allow; retype n bigint | retype n bigint   | retype n bigint   | Column TypeWidened | Table TypeWidened | -
        retype n bigint                    | Column TypeWidened | add n__v2 bigint; read n | Column TypeWidened | Table TypeWidened | -
        retype n bigint; park n            | Column TypeWidened | add n__v2 bigint; read n; Cell ValueDoesNotFit | Column TypeWidened | Table TypeWidened | Column TypeWidened
        retype n smallint                  | -                 | add n__v2 smallint; read n | - | Table TypeNarrowed | -
        retype n text                      | Column TypeChanged; park all n | add n__v2 text; read n | Column TypeChanged; park all n | Table TypeChanged | -
        retype n text; park n              | Column TypeChanged; park all n | add n__v2 text; read n; Cell ValueDoesNotFit | Column TypeChanged; park all n | Table TypeChanged | Column TypeChanged
        rewrite n                          | read n | read n | read n | read n | read n
        park n                             | Cell ValueDoesNotFit | Cell ValueDoesNotFit | Cell ValueDoesNotFit | Cell ValueDoesNotFit | Cell ValueDoesNotFit
        key n                              | Table KeyChanged | Table KeyChanged | Table KeyChanged | Table KeyChanged | Table KeyChanged
        rename-table u                     | Table TableRenamed | Table TableRenamed | Table TableRenamed | Table TableRenamed | Table TableRenamed
        replace-table                      | Table TableReplaced | Table TableReplaced | Table TableReplaced | Table TableReplaced | Table TableReplaced
        drop-table                         | Table TableDropped | Table TableDropped | Table TableDropped | Table TableDropped | Table TableDropped
        typeChanges=withoutRewrite; retype n bigint | - | add n__v2 bigint; read n | Column TypeWidened | Table TypeWidened | -
        renamedTables=rename; rename-table u | rename-table u | rename-table u | Table TableRenamed | Table TableRenamed | Table TableRenamed
        droppedTables=keep; drop-table     | - | - | Table TableDropped | Table TableDropped | -
        droppedTables=drop; drop-table; plan; wait 4 | drop-table; idle | drop-table; idle | Table TableDropped | Table TableDropped | -
        """)
    void eachPolicyAnswersEachChange(
            String change, String accept, String version, String quarantine, String block, String ignore) {
        assertThat(Stream.of("accept", "version", "quarantine", "block", "ignore")
                        .map(policy -> Scene.created("policy=" + policy)
                                .then(change)
                                .then("plan")
                                .outcome()))
                .containsExactly(accept, version, quarantine, block, ignore);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        policy=block                          | create id n s key id; load created
        later; policy=accept                  | create id n s key id; load created
        later; policy=version                 | create id n s key id; load created
        later; policy=quarantine              | Table TableAdded
        later; policy=block                   | Table TableAdded
        later; policy=ignore                  | idle
        key none                              | create id n s; load created
        key none; key=n                       | create id n s key n; load created
        deletes=soft                          | create id n s _deleted_at key id; load created
        exclude=s                             | create id n key id; load created
        include=id,s n.as=m s.as=words        | create id words key id; load created
        mode=schemaOnly                       | create id n s key id
        drop-table                            | idle
        sink create                           | Pipeline TableExists
        sink create; existingTables=merge     | add s text; load adopted
        sink create; existingTables=replace   | load replaced
        """)
    void aNewTableIsCreatedAdoptedHeldOrLeftOut(String steps, String outcome) {
        assertThat(Scene.created(steps).outcome()).isEqualTo(outcome);
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
                                    | drop n; plan; add n int                 | rename n n__dropped; add n int
                                    | rename n x; rename s n; rename x s      | rename s s__renaming; rename n s; rename s__renaming n
                                    | n.as=m                                  | rename n m
        backfill=false              | add c int filled                        | add c int
        droppedColumns=drop         | drop n; plan; wait 3                    | -
        droppedColumns=drop         | drop n; plan; wait 4                    | drop n
        droppedColumns=drop         | drop n; plan; add n int; wait 4         | read n
        droppedColumns=drop         | park n; drop n; plan; wait 4            | Cell ValueDoesNotFit
        droppedColumns=drop         | sink view n; drop n; plan; wait 4       | Column ColumnDropped
        n.nullable=false            | drop n                                  | optional n
        typeChanges=allow           | sink view n; retype n bigint            | Column TypeWidened
        retype n dec(8,2)           | retype n dec(8,4)                       | Column TypeChanged
        quarantine=row              | park n                                  | Row ValueDoesNotFit
        n.nullable=false            | park n                                  | Row ValueDoesNotFit
                                    | park id                                 | Row ValueDoesNotFit
        typeChanges=allow           | retype id bigint                        | retype id bigint
        policy=version              | retype id bigint                        | Column TypeWidened
        policy=version              | retype id text                          | Table TypeChanged
        mode=schemaOnly             | rename n m                              | Column ColumnRenamed
        mode=schemaOnly             | drop n                                  | Column ColumnDropped
        mode=schemaOnly             | add c int filled                        | add c int
        policy=block                | add c int; plan; policy=accept          | add c int
        policy=quarantine           | add c int; rename s z; retype n bigint  | Column ColumnRenamed; Column ColumnAdded; Column TypeWidened; park all c
        retype s char4; typeChanges=withoutRewrite | retype s text            | retype s text
        typeChanges=withoutRewrite  | retype n bigint; park n                 | Column TypeWidened
        typeChanges=withoutRewrite mode=schemaOnly | retype n bigint          | Column TypeWidened
        droppedTables=drop          | drop-table; plan; wait 3                | -
        droppedTables=drop          | park n; drop-table; plan; wait 4        | Cell ValueDoesNotFit
        droppedTables=drop          | sink view n; drop-table; plan; wait 4   | Table TableDropped
        droppedTables=keep          | drop-table; plan; droppedTables=drop; plan; wait 4 | -
        droppedTables=keep s.mask=redact | drop-table                         | Table TableDropped
        renamedTables=rename s.mask=redact | rename-table u                   | Table TableRenamed
        renamedTables=rename mode=schemaOnly | rename-table u                 | Table TableRenamed
        droppedTables=drop mode=schemaOnly | drop-table; plan; wait 4         | Table TableDropped
        """)
    void rulesBeyondThePolicy(String before, String steps, String outcome) {
        check(before, steps, outcome);
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
        versioning=counter          | retype n text; plan; retype n bool      | add n__v3 bool; read n
        versioning=timestamp        | retype n text                           | rename n n_20260929_120000_000000; add n text; read n
        versioning=type             | retype n text                           | add n__st text; read n
        versioning=type             | retype n text; plan; retype n int       | read n
        versioning=typeRenameFirst  | retype n text                           | rename n n__bi; add n__st text; read n
        backfill=false              | retype n text                           | add n__v2 text
        """)
    void versionsAreNamedInTheDestinationsStyle(String before, String steps, String outcome) {
        check("policy=version " + before, steps, outcome);
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
                                    | truncate  | delete all rows
        truncates=hold              | truncate  | Table TableTruncated
        truncates=ignore            | truncate  | -
                                    | detach    | load diverged
        truncates=hold              | detach    | Table TableTruncated
        truncates=ignore            | detach    | -
                                    | gap       | load diverged
                                    | rewrite id | load diverged
        key none; key=n             | conflict key n | Table KeyNotUnique
        key none; key=n             | conflict key s | -
        """)
    void rowsThatChangeWithNoEventAreReadAgainOrHeld(String before, String steps, String outcome) {
        check(before, steps, outcome);
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
                                    | s.mask=redact                           | purge s; read s
                                    | n.mask=hash                             | Table TypeChanged
        retype s char4              | s.mask=redact                           | Table TypeWidened
        s.mask=redact               | s.mask=hash                             | purge s; read s
        s.mask=redact               | s.mask=                                 | read s
        s.mask=redact               | add c int                               | Table ColumnAdded
        s.mask=redact               | rename s z                              | Table ColumnRenamed
        s.mask=redact               | drop n                                  | Table ColumnDropped
        s.mask=redact typeChanges=allow | retype n bigint                     | Table TypeWidened
        s.mask=redact               | retype s int                            | -
        policy=version              | retype n text; plan; n.mask=redact      | purge n; read n; Column ColumnMasked
                                    | exclude=s                               | purge s; Column ColumnExcluded
                                    | drop s; plan; exclude=s                 | purge s; Column ColumnExcluded
        policy=quarantine           | add c int; plan; park c; drop c; plan; exclude=c | purge c
        exclude=s                   | rename s z                              | -
        exclude=s                   | drop s; plan; add s text filled         | -
        exclude=s policy=block      | exclude=                                | add s text; read s
        backfill=false              | exclude=s; plan; discard; exclude=      | read s
        include=id,n                | add c int                               | -
        """)
    void hiddenColumnsStayHidden(String before, String steps, String outcome) {
        check(before, steps, outcome);
    }

    @ParameterizedTest(name = "{0}; {1}")
    @CsvSource(delimiter = '|', textBlock = """
                                    | add c int                               | add c int
                                    | add c int filled                        | add c int; load diverged
        backfill=false              | add c int filled                        | add c int; load diverged
                                    | rewrite n                               | load diverged
                                    | retype n bigint                         | Row TypeWidened
                                    | retype n text                           | Table TypeChanged
                                    | park n                                  | Row ValueDoesNotFit
        policy=quarantine           | add c int                               | Table ColumnAdded
                                    | drop s; plan; rewrite n                 | Table ValuesRewritten
                                    | sink add note text; rewrite n           | Table ValuesRewritten
        truncates=ignore            | rewrite n                               | Table ValuesRewritten
        mode=full                   | sink add note text; rewrite n           | load diverged
                                    | conflict unmatched note                 | Table RowsUnmatched
                                    | key id                                  | Table KeyChanged
        """)
    void aTableWithNoKeyIsReadWholeUnlessThatWouldLoseValues(String before, String steps, String outcome) {
        check("key none; " + requireNonNullElse(before, ""), steps, outcome);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        sink add note text                          | -
        sink add c bigint; add c int                | read c
        sink add c bool; add c int                  | Column ColumnAdded; park all c
        sink add c int filled; add c int            | Column ColumnAdded; park all c
        sink rename n mine                          | -
        sink rename n mine; plan; typeChanges=allow; retype n bigint | retype mine bigint
        sink retype n bigint                        | -
        sink retype n smallint                      | Column ColumnAltered
        sink retype n bool                          | Column ColumnAltered; park all n
        sink drop n                                 | Column ColumnMissing; park all n
        sink drop n; sink add n int                 | read n
        sink key n                                  | Table KeyChanged
        sink drop-table                             | Table TableMissing
        """)
    void changesByHandInTheSinkAreFollowedOrHeld(String steps, String outcome) {
        check("", steps, outcome);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        park n; drop n; add n text      | add n text; Column ColumnMissing; park all n
        rename n m; add n text          | add n text; Column ColumnMissing; park all m
        rename n m; rename s n          | rename s n; Column ColumnMissing; park all m
        """)
    void aMissingColumnIsNotFoundInAnotherThatTakesItsName(String steps, String outcome) {
        check("sink no-ids", "sink drop n; plan; " + steps, outcome);
    }

    @Test
    void columnsBeyondTheSinksLimitShareOneHold() {
        String many = IntStream.rangeClosed(4, FakeDialect.MOST_COLUMNS)
                .mapToObj(i -> "add c" + i + " int")
                .collect(joining(";"));

        check(many, "add x int; add y int", "Column TooManyColumns; park all x; park all y");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        key none; mode=incremental  | the table has no key, which mode incremental needs
        key none; deletes=soft      | the table has no key, which soft deletes need
        id.mask=hash                | id is the key, so it must be delivered as it is
        key=nothing                 | key names nothing, which the table does not have
        key none; exclude=id,n,s    | it has no column to deliver
        """)
    void aStreamThatCannotWorkSaysWhy(String steps, String message) {
        assertThatThrownBy(() -> Scene.created(steps))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @Test
    void aMaskedTableThatMissedChangesGetsItsFirstKeyOnlyByAResync() {
        Scene scene = Scene.created("key none; s.mask=hash").then("gap; key id; plan");

        assertThat(scene.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.actions()).containsExactly(Action.RESYNC));
    }
}
