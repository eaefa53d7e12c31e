package dev.schemahold.core.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.HoldRisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Fails when any module has a message that is not in the reviewed file. {@code make messages} runs it to write that. */
class MessagesTest {
    private static final Path REVIEWED = Path.of("src/test/messages.txt");

    private static final String INTRODUCTION = """
            # Every message that Schemahold can show

            Written by `make messages`. Do not edit it, but read what changed as someone on call would.
            Each message says what happened, what is at risk and what to do next, in the glossary's words.

            First come the holds as they are shown, and then each module's texts by reason, or else by class.
            The parts of one message are on lines of their own. {name} is filled in, and [a | b] is one or the other.
            Under a reason, the risk is that reason's, with what engine's Impact adds about the flow or the table.
            """;

    /** Words of the code that the manual does not have. */
    private static final Pattern PRIVATE_WORDS = Pattern.compile(
            "(?i)\\b(park(s|ed|ing)?|(?<!table |\\.)spool(s|ed)?|sinks?|epochs?|mend(s|ed)?|pin(s|ned)|pushed in|ways? out|in step|shapes?)\\b");

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]*}");

    private static List<SourceMessage> messages = List.of();

    @BeforeAll
    static void readTheSources() throws IOException {
        messages = SourceMessages.under(Path.of(".."));
    }

    @Test
    void everyMessageHasBeenReviewed() throws IOException {
        var page = new StringBuilder(INTRODUCTION).append("\n## Holds\n").append(SampleHolds.text());
        Map<String, Map<String, Set<String>>> modules = messages.stream()
                .collect(groupingBy(
                        SourceMessage::module,
                        TreeMap::new,
                        groupingBy(
                                SourceMessage::heading,
                                TreeMap::new,
                                mapping(SourceMessage::text, toCollection(TreeSet::new)))));
        modules.forEach((module, headings) -> {
            page.append("\n## ").append(module).append('\n');
            headings.forEach((heading, texts) -> {
                page.append("\n### ").append(heading).append("\n\n");
                texts.forEach(text -> page.append("- ").append(text).append('\n'));
            });
        });
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(REVIEWED, page);
        }
        assertThat(REVIEWED)
                .as("a message has changed; run make messages, and review the difference")
                .usingCharset(UTF_8)
                .hasContent(page.toString());
    }

    @Test
    void noMessageHasAWordThatOnlyTheCodeUses() {
        assertThat(messages)
                .extracting(message -> PLACEHOLDER.matcher(message.text()).replaceAll(""))
                .filteredOn(PRIVATE_WORDS.asPredicate())
                .isEmpty();
    }

    @Test
    void whatRunsWithNoClusterGivesNoAdviceAboutOne() {
        assertThat(messages)
                .filteredOn(message -> !Set.of("api", "controller", "cli").contains(message.module()))
                .extracting(SourceMessage::text)
                .isNotEmpty()
                .filteredOn(Pattern.compile("\\b(kubectl|[Hh]elm|chart|pod|the operator's)\\b")
                        .asPredicate())
                .isEmpty();
    }

    @Test
    void aHoldSaysWhetherItCanWait() {
        assertThat(HoldRisk.values())
                .extracting(HoldRisk::text)
                .allMatch(text -> text.matches("(This can wait|Decide soon|Urgent)\\b.*"));
    }
}
