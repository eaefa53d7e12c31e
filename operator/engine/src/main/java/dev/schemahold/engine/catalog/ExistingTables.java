package dev.schemahold.engine.catalog;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import java.util.ArrayList;
import java.util.List;

/** The words and options of the one hold that stands for all the tables that already have rows. */
public final class ExistingTables {
    public static final String SUBJECT = "existing";

    private static final int MOST_NAMED = 10;

    private ExistingTables() {}

    public static Finding finding(List<Change> changes) {
        String names = changes.stream().limit(MOST_NAMED).map(Change::to).collect(joining(", "));
        String message = names + (changes.size() > MOST_NAMED ? " and " + (changes.size() - MOST_NAMED) + " more" : "")
                + (changes.size() == 1 ? " already has" : " already have") + " rows that this Pipeline did not load";
        return Finding.of(SUBJECT, Scope.PIPELINE, changes, message, List.of(Action.APPLY, Action.RESYNC));
    }

    /** The actions that every table offers, each with the SQL of all. */
    public static List<Option> options(List<List<Option>> tables) {
        List<Option> options = new ArrayList<>();
        for (Action action : List.of(Action.APPLY, Action.RESYNC)) {
            List<Option> parts = tables.stream()
                    .flatMap(List::stream)
                    .filter(option -> option.action() == action)
                    .toList();
            if (!parts.isEmpty() && parts.size() == tables.size()) {
                String setting = action == Action.APPLY ? "merge" : "replace";
                options.add(new Option(
                        action,
                        parts.stream().map(Option::effect).distinct().collect(joining(" "))
                                + " For every such table, set existingTables: " + setting + ".",
                        parts.stream().flatMap(option -> option.sql().stream()).toList(),
                        parts.stream()
                                .flatMap(option -> option.hazards().stream())
                                .distinct()
                                .toList()));
            }
        }
        return options;
    }
}
