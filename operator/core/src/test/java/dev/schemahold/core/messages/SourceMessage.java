package dev.schemahold.core.messages;

import java.util.List;

/**
 * A text in the sources that a person may be shown.
 *
 * @param heading its reason, or else its class
 * @param parts the texts that are given to one call, such as what happened and what to do next
 */
record SourceMessage(String module, String heading, List<String> parts) {
    String text() {
        return String.join("\n  ", parts);
    }
}
