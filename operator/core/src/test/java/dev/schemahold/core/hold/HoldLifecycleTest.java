package dev.schemahold.core.hold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.schemahold.core.Message;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.HistoryEntry.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HoldLifecycleTest {

    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final List<String> SQL = List.of("ALTER TABLE t ADD c int");
    private static final List<Option> OPTIONS = options("about 1 row");

    private final HoldLifecycle holds = new HoldLifecycle(List.of(), NOW);

    private static List<Option> options(String estimate) {
        return List.of(
                new Option(Action.APPLY, "Runs the SQL.", SQL, List.of(new Hazard(Hazard.Code.LOCKS_TABLE, estimate))),
                new Option(Action.DISCARD, "Leaves it.", List.of(), List.of()));
    }

    private static Request request(String route, Action action, String plan, List<String> shown) {
        return new Request(route, action, plan, null, null, null, shown, false);
    }

    private Hold open(Scope scope) {
        Change change = Change.ofColumn(Change.Kind.COLUMN_ADDED, "c", null, "int");
        return holds.open(
                "h",
                new Finding(
                        "values:2",
                        scope,
                        List.of(change),
                        new Message("c was added", "This can wait", "Release it"),
                        2,
                        false,
                        List.of(Action.APPLY, Action.DISCARD),
                        "",
                        null),
                OPTIONS);
    }

    private Hold hold() {
        return holds.holds().get(0);
    }

    @ParameterizedTest
    @EnumSource(Scope.class)
    void aHoldOfAnyScopeIsOpenedReleasedAndClosed(Scope scope) {
        Request apply = request("annotation", Action.APPLY, Option.plan(OPTIONS), SQL);

        assertThat(holds.answer(open(scope), List.of(apply))).contains(apply);
        assertThat(hold().state()).isEqualTo(HoldState.RELEASING);
        holds.finish(hold());

        assertThat(hold())
                .extracting(Hold::state, Hold::outcome, Hold::closedAt, Hold::options)
                .containsExactly(HoldState.RELEASED, "Released by apply", NOW, List.of());
        assertThat(holds.takeHistory())
                .extracting(HoldLifecycle.Event::kind)
                .containsExactly(Kind.HOLD_OPENED, Kind.RELEASE_STARTED, Kind.HOLD_RELEASED);
        assertThat(holds.takeHistory()).isEmpty();
    }

    @Test
    void aRequestIsRefusedUnlessItApprovesJustWhatWouldRun() {
        open(Scope.COLUMN);
        Map<List<Request>, String> refusals = Map.of(
                List.of(request("patch", Action.RESYNC, null, List.of())), "does not offer resync",
                List.of(request("patch", Action.APPLY, "p-older", SQL)), "approves plan p-older",
                List.of(request("patch", Action.APPLY, null, List.of())), "goes beyond what the hold showed",
                List.of(request("patch", Action.APPLY, null, SQL), request("command", Action.DISCARD, null, List.of())),
                        "disagree");

        refusals.forEach((requests, why) -> {
            assertThat(holds.answer(hold(), requests)).isEmpty();
            assertThat(hold().state()).isEqualTo(HoldState.REFUSED);
            assertThat(hold().outcome()).contains(why);
            assertThat(hold().options()).isEqualTo(OPTIONS);
        });
    }

    @Test
    void aRequestIsAnsweredOnceAndAChangedOneAsksAgain() {
        Request first = request("annotation", Action.APPLY, null, SQL);
        Request again = new Request("annotation", Action.APPLY, null, "2", null, null, SQL, false);
        holds.answer(open(Scope.TABLE), List.of(first));
        holds.refuse(hold(), List.of(), "the rebuild failed");

        assertThat(hold().waiting(Map.of("h", List.of(first)))).isEmpty();
        assertThat(hold().waiting(Map.of("h", List.of(again)))).containsExactly(again);
    }

    @Test
    void aHoldThatIsWordedAnewKeepsItsIdentityAndItsApproval() {
        Hold before = open(Scope.COLUMN);
        Request approval = request("annotation", Action.APPLY, Option.plan(OPTIONS), SQL);
        Finding reworded = before.finding().risking(HoldRisk.COLUMN).advising(Finding.REVIEW);
        List<Option> options = OPTIONS.stream()
                .map(option -> new Option(option.action(), "Other words.", option.sql(), List.of()))
                .toList();

        Hold after = holds.show(before, reworded, options);

        assertThat(after.finding().message()).isNotEqualTo(before.finding().message());
        assertThat(after.finding().signature()).isEqualTo(before.finding().signature());
        assertThat(holds.answer(after, List.of(approval))).contains(approval);
    }

    @Test
    void aPostponedRequestStillWaits() {
        Request apply = request("annotation", Action.APPLY, null, SQL);
        holds.postpone(open(Scope.CELL), "a lock");

        assertThat(hold().outcome()).isEqualTo("a lock");
        assertThat(hold().waiting(Map.of("h", List.of(apply)))).containsExactly(apply);
    }

    @Test
    void aReleaseThatIsUnderWayTakesNoSecondDecision() {
        holds.resolve(open(Scope.COLUMN));

        assertThat(holds.undecided("values:2")).isEmpty();
        assertThatIllegalStateException()
                .isThrownBy(() -> holds.release(hold(), List.of(request("patch", Action.APPLY, null, SQL)), SQL));
    }

    @Test
    void aClosedHoldNeverChangesAgainEvenThroughAnOlderCopy() {
        Hold older = open(Scope.ROW);
        holds.discard(older, List.of(request("patch", Action.DISCARD, null, List.of())), "dropped");
        List<Runnable> steps = List.of(
                () -> holds.finish(older),
                () -> holds.supersede(older, ""),
                () -> holds.resolve(older),
                () -> holds.refuse(older, List.of(), ""),
                () -> holds.restrict(older, List.of()));

        assertThat(steps).allSatisfy(step -> assertThatIllegalStateException().isThrownBy(step::run));
        assertThat(hold().state()).isEqualTo(HoldState.DISCARDED);
    }

    @Test
    void aNewEstimateAloneChangesAHoldOnlyOnceInAWhile() {
        Hold hold = open(Scope.COLUMN);
        HoldLifecycle later =
                new HoldLifecycle(holds.holds(), NOW.plus(Hold.ESTIMATES_LAST).plusSeconds(1));

        assertThat(holds.show(hold, hold.finding(), options("about 2 rows"))).isEqualTo(hold);
        assertThat(holds.show(hold, hold.finding(), OPTIONS.subList(1, 2)).options())
                .hasSize(1);
        assertThat(later.show(hold, hold.finding(), options("about 2 rows")).options())
                .isEqualTo(options("about 2 rows"));
    }

    @Test
    void onlyAHoldThatHasBeenClosedForADayIsForgotten() {
        Hold hold = open(Scope.COLUMN);
        HoldLifecycle open = new HoldLifecycle(holds.holds(), NOW.plus(Duration.ofDays(99)));
        holds.supersede(hold, "another");
        HoldLifecycle soon = new HoldLifecycle(holds.holds(), NOW.plus(Duration.ofHours(23)));
        HoldLifecycle late = new HoldLifecycle(holds.holds(), NOW.plus(Duration.ofHours(25)));
        List<HoldLifecycle> all = List.of(open, soon, late);

        all.forEach(HoldLifecycle::expire);

        assertThat(all).map(each -> each.holds().size()).containsExactly(1, 1, 0);
    }

    @Test
    void aHoldThatIsRestrictedNoLongerAdvisesWhatItCannotOffer() {
        Hold opened = open(Scope.COLUMN);
        Hold advising = holds.show(
                opened, opened.finding().advising("Release it with apply").endedBy("schemaPolicy: accept"), OPTIONS);
        List<Option> discard = OPTIONS.subList(1, 2);

        holds.restrict(advising, discard);

        assertThat(hold().options()).isEqualTo(discard);
        assertThat(hold().finding().message()).isEqualTo(new Message("c was added", "This can wait", Finding.REVIEW));
        assertThat(hold().finding().setting()).isEmpty();
    }
}
