package dev.schemahold.core.hold;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Digests;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone's decision on a hold. A hold has one request for each route: the same one again does nothing, and a changed
 * one takes its place and asks again.
 *
 * @param route how it came, such as {@code annotation}, {@code patch} or {@code command}
 * @param plan the plan that it approves, if it names one
 * @param token any text, to ask again
 * @param shown the action's SQL as the asker saw it; nothing beyond this will run
 * @param byChecked whether the API server vouched for {@code by}
 */
public record Request(
        String route,
        Action action,
        @Nullable String plan,
        @Nullable String token,
        @Nullable String reason,
        @Nullable String by,
        List<String> shown,
        boolean byChecked) {
    /** How the route of an entry of {@code spec.releases} begins. The entry's name follows. */
    public static final String ENTRY_ROUTE = "git:";

    /** What asks by this route, as the subject of a sentence. */
    public static String asker(String route) {
        return route.startsWith(ENTRY_ROUTE)
                ? "the entry " + route.substring(ENTRY_ROUTE.length())
                : "a waiting " + route;
    }

    /** Changes when the asker changes anything, and not when the hold does. */
    public String fingerprint() {
        return Digests.of(
                16,
                Stream.of(action.label(), plan, token, reason, by)
                        .map(part -> requireNonNullElse(part, ""))
                        .toList());
    }
}
