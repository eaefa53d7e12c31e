package dev.schemahold.core.hold;

import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words the outcome of a request that was not carried out. */
public final class Refusal {
    public static final String BEYOND = "The SQL to run now goes beyond what the hold showed";

    private static final String UNCHANGED = "Nothing was changed, and the hold stays open";

    private Refusal() {}

    public static String of(String happened, String next) {
        return new Message(happened, UNCHANGED, next).toString();
    }

    public static String of(Problem problem) {
        return of(problem.happened(), problem.next());
    }

    /** For a resync that was given up after its statements had run. */
    public static String afterDdl(Problem problem) {
        return problem.risking("Its SQL ran, but the rows were not read, and the hold stays open")
                .message();
    }

    /** For a request that is not refused, but must wait. */
    public static String postponed(Problem problem) {
        return problem.risking("Nothing has changed yet, and the request stays Pending")
                .message();
    }

    /** Why these requests cannot be carried out on the hold of that name and these options, or null when they can. */
    public static @Nullable String objection(String hold, List<Option> options, List<Request> requests) {
        Action action = requests.get(0).action();
        if (requests.stream().anyMatch(asked -> asked.action() != action)) {
            return of(
                    "The waiting requests disagree: "
                            + requests.stream()
                                    .map(asked -> asked.action().label() + " by " + asked.route())
                                    .collect(Collectors.joining(", ")),
                    "Request the action that you want again");
        }
        Optional<Option> option =
                options.stream().filter(offered -> offered.action() == action).findFirst();
        if (option.isEmpty()) {
            return of(
                    "This hold does not offer " + action.label(),
                    options.isEmpty()
                            ? "Request it again once the hold lists its actions"
                            : "Request "
                                    + options.stream()
                                            .map(other -> other.action().label())
                                            .collect(Collectors.joining(" or ")));
        }
        String plan = Option.plan(options);
        for (Request asked : requests) {
            if (asked.plan() != null && !asked.plan().equals(plan)) {
                return of(
                        "The request approves plan " + asked.plan() + ", and the plan is now " + plan,
                        again(hold, asked));
            }
            if (!new HashSet<>(asked.shown()).containsAll(option.get().sql())) {
                return of(BEYOND, again(hold, asked));
            }
        }
        return null;
    }

    /** The next step once a hold's SQL is not what was approved. An entry that names the old plan would only be refused again. */
    public static String again(String hold, @Nullable Request refused) {
        if (refused == null || !refused.route().startsWith(Request.ENTRY_ROUTE)) {
            return "Review the hold's plan and request the action again";
        }
        return refused.plan() == null
                ? "Review the hold's plan, and set the entry's request field to any new text"
                : "Print the entry again with schemahold holds " + hold + " -o release --action "
                        + refused.action().label() + ", review it, and replace the old entry with it";
    }
}
