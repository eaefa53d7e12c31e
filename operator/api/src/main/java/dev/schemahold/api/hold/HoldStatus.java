package dev.schemahold.api.hold;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Condition;
import dev.schemahold.api.Lists;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldState;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A hold as its destination records it. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record HoldStatus(
        @Default("-1") @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Held waits for a decision. Pending has a request that has not run yet, and Releasing is carrying one out. Refused needs a new request. In the other states, the hold is closed.")
        @Nullable
        HoldState state,

        @JsonPropertyDescription("What happened, and why it is held.") @Nullable
        String message,

        @JsonPropertyDescription("Why the last request was refused, why it waits, or how the hold ended.") @Nullable
        String outcome,

        @JsonPropertyDescription(
                "The number of held values. For a hold on a table, it is the number of queued changes.")
        long heldValues,

        @JsonPropertyDescription("A digest of the options' SQL. Name it in a request to approve exactly this SQL.")
        @Nullable
        String plan,

        @JsonPropertyDescription("The actions that can work for this hold, the recommended one first.")
        List<HoldOption> options,

        @JsonPropertyDescription("The latest request.") @Nullable
        Release request,

        @JsonPropertyDescription("How the latest request arrived: annotation, patch, command or git:NAME.") @Nullable
        String route,

        @JsonPropertyDescription("Fingerprints of the requests that were carried out or refused.")
        List<String> answered,

        @JsonPropertyDescription("When the hold opened.") @Nullable
        String openedAt,

        @JsonPropertyDescription("When it closed. The object is removed a day later.") @Nullable
        String closedAt,

        @JsonPropertyDescription("Held and Released.") List<Condition> conditions) {

    public static final HoldStatus NONE =
            new HoldStatus(-1, null, null, null, 0, null, List.of(), null, null, List.of(), null, null, List.of());

    public HoldStatus {
        options = Lists.orEmpty(options);
        answered = Lists.orEmpty(answered);
        conditions = Lists.orEmpty(conditions);
    }

    public Optional<HoldOption> option(Action action) {
        return options.stream().filter(option -> option.action() == action).findFirst();
    }

    /** The SQL that an action would run; none when it is not on offer. */
    public List<String> sql(Action action) {
        return option(action).map(HoldOption::sql).orElse(List.of());
    }

    /** A hold whose status has yet to be written counts as open. */
    public boolean open() {
        return state == null || state.isOpen();
    }
}
