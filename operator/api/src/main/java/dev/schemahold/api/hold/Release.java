package dev.schemahold.api.hold;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Request;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A person's decision on a hold. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Release(
        @Required
        @JsonPropertyDescription(
                "One of the actions in status.options. apply runs the SQL shown and delivers the held values. restore delivers them without DDL. newVersion sends them to a new column. replaceColumn renames the old column and fills a new one from the source. resync rebuilds the table from the source. discard drops the held values.")
        Action action,

        @Size(max = 64)
        @JsonPropertyDescription(
                "The status.plan that you reviewed. The request is refused if the plan has changed since.")
        @Nullable
        String plan,

        @Size(max = 256)
        @JsonPropertyDescription("Any text. Change it to send the request again after a refusal.")
        @Nullable
        String request,

        @Size(max = MAX_REASON)
        @JsonPropertyDescription("The reason for the decision, which the history records.")
        @Nullable
        String reason,

        @Size(max = MAX_BY) @JsonPropertyDescription("Who made the decision, which the history records.") @Nullable
        String by) {

    public static final int MAX_REASON = 1024;
    public static final int MAX_BY = 256;

    public static Release of(Request request) {
        return new Release(request.action(), request.plan(), request.token(), request.reason(), request.by());
    }

    public Request toRequest(String route, List<String> shown, boolean byChecked) {
        return new Request(route, action, plan, request, reason, by, shown, byChecked && by != null);
    }
}
