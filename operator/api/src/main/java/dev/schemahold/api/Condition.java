package dev.schemahold.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A standard Kubernetes condition. Fabric8's own class has no descriptions for {@code kubectl explain}. */
public record Condition(
        @Required @JsonPropertyDescription("The condition's name, such as Ready.")
        String type,

        @Required @JsonPropertyDescription("True, False or Unknown.")
        String status,

        @Required @JsonPropertyDescription("The cause, as one word that programs can match.")
        String reason,

        @Required @JsonPropertyDescription("An explanation for people, with the next step if there is one.")
        String message,

        @Required @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime,

        @JsonPropertyDescription("The generation of the spec that the condition describes.") @Nullable
        Long observedGeneration) {

    public static final String READY = "Ready";
    public static final String RECONCILING = "Reconciling";
    public static final String STALLED = "Stalled";
    public static final String HELD = "Held";
    public static final String VERIFIED = "Verified";
    public static final String RELEASED = "Released";

    public static Optional<Condition> find(List<Condition> conditions, String type) {
        return conditions.stream()
                .filter(condition -> condition.type.equals(type))
                .findFirst();
    }

    public boolean holds() {
        return status.equals("True");
    }
}
