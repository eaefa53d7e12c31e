package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.table.Delivery;
import dev.schemahold.engine.track.Existing;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows the tables that already have rows as one hold. Each has a hidden hold of its own, to which a request is passed. */
final class ExistingTablesHold {
    static final String SUBJECT = "existing";

    private final Books books;
    private final Map<Table, Hold> members = new LinkedHashMap<>();
    private final Map<Table, Delivery> granted = new HashMap<>();

    ExistingTablesHold(Books books) {
        this.books = books;
        books.tables().stream()
                .filter(table -> !table.state().holds().isEmpty())
                .sorted(Comparator.comparing(table -> table.tracked().stream().toString()))
                .forEach(table -> table.state().holds().stream()
                        .filter(hold -> hold.state().isOpen() && hold.finding().scope() == Scope.PIPELINE)
                        .forEach(hold -> members.put(table, hold)));
    }

    void step(FlowEdit edit, @Nullable Hold hold, Map<String, List<Request>> requests) {
        if (hold != null && hold.state() == HoldState.RELEASING) {
            finish(edit, hold);
            return;
        }
        if ((hold == null && members.isEmpty())
                || books.tables().stream()
                        .anyMatch(table -> table.needsAdvance()
                                && table.delivery().standing() == null
                                && !table.delivering.gaveUp())) {
            return;
        }
        members.values().removeIf(member -> !member.undecided());
        List<Change> changes = members.values().stream()
                .flatMap(member -> member.finding().changes().stream())
                .toList();
        if (hold != null && hold.finding().changes().equals(changes)) {
            Request request = edit.approve(edit.show(hold, options()), requests);
            if (request != null) {
                members.forEach(
                        (table, member) -> granted.put(table, books.jobs(table).grant(edit.commit, member, request)));
            }
            return;
        }
        if (hold != null) {
            edit.close(
                    hold,
                    changes.isEmpty() ? HoldState.RELEASED : HoldState.SUPERSEDED,
                    changes.isEmpty()
                            ? "No table waits for a decision any more"
                            : "A new hold lists the tables that wait now");
        }
        if (!changes.isEmpty()) {
            edit.open(
                    new Finding(
                            SUBJECT,
                            Scope.PIPELINE,
                            changes,
                            Existing.message(changes),
                            0,
                            false,
                            List.of(Action.APPLY, Action.RESYNC),
                            ""),
                    options());
        }
    }

    private List<Option> options() {
        return Existing.options(members.values().stream().map(Hold::options).toList());
    }

    private void finish(FlowEdit edit, Hold hold) {
        Set<Change> changes = new HashSet<>(hold.finding().changes());
        List<Hold> listed = members.values().stream()
                .filter(member -> changes.containsAll(member.finding().changes()))
                .toList();
        if (listed.stream().anyMatch(member -> member.granted() != null || member.state() == HoldState.RELEASING)) {
            return;
        }
        String refusals = listed.stream()
                .filter(member -> member.state() == HoldState.REFUSED)
                .map(member -> member.finding().changes().get(0).to() + ": " + member.outcome())
                .collect(joining("; "));
        if (refusals.isEmpty()) {
            edit.close(hold, HoldState.RELEASED, requireNonNullElse(hold.outcome(), "Released"));
        } else {
            edit.refuse(hold, refusals);
        }
    }

    void committed() {
        granted.forEach(Table::take);
    }
}
