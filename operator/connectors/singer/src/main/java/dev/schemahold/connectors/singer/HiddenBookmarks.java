package dev.schemahold.connectors.singer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Refuses a tap whose bookmark is on a masked or excluded property. A state is stored and printed as it was sent, since the tap
 * must get it back. Its form is the tap's own, so this goes by the names in it, and by the values that the run has sent.
 */
final class HiddenBookmarks {
    /** A shorter value may be in a state by chance, as a count or a page's number. */
    private static final int TELLING_LENGTH = 6;

    private final SourceSettings settings;
    private final Set<String> anywhere = new HashSet<>();

    /** By stream and property, for the streams that hide any. */
    private final Map<String, Map<String, Extremes>> sent = new HashMap<>();

    private final Map<String, Set<String>> hidden = new HashMap<>();

    HiddenBookmarks(SourceSettings settings) {
        this.settings = settings;
        settings.streams().forEach(stream -> anywhere.addAll(HiddenNames.of(stream)));
    }

    static void check(Message.Schema schema, StreamSettings stream) {
        for (String property : schema.bookmarks()) {
            if (HiddenNames.of(stream).contains(property)) {
                throw refusal(schema.line(), property);
            }
        }
    }

    void note(Message.Data data, StreamSettings stream) {
        String name = data.schema().stream();
        if (hidden.computeIfAbsent(name, absent -> HiddenNames.of(stream)).isEmpty()) {
            return;
        }
        Map<String, Extremes> properties = sent.computeIfAbsent(name, absent -> new HashMap<>());
        data.values().forEach((property, value) -> {
            if (value != null
                    && value.form() != Value.Form.NESTED
                    && (properties.size() < MessageReader.MOST_PROPERTIES || properties.containsKey(property))) {
                properties
                        .computeIfAbsent(property, absent -> new Extremes(value))
                        .add(value);
            }
        });
    }

    /** The hidden property that this is a likely bookmark of, unless it is one of a property that is delivered too. */
    private Optional<String> hiddenWith(String text) {
        if (text.length() < TELLING_LENGTH) {
            return Optional.empty();
        }
        Map<Boolean, String> found = new HashMap<>();
        sent.forEach((stream, properties) -> properties.forEach((property, extremes) -> {
            if (extremes.has(text)) {
                found.put(hidden.getOrDefault(stream, Set.of()).contains(property), property);
            }
        }));
        return found.containsKey(false) ? Optional.empty() : Optional.ofNullable(found.get(true));
    }

    void check(Message.State state) {
        if (anywhere.isEmpty()) {
            return;
        }
        try (JsonParser parser = MessageReader.parser(state.value())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                String member = token.isScalarValue() && token != JsonToken.VALUE_NULL ? parser.currentName() : null;
                Optional<String> owner = token.isScalarValue() ? hiddenWith(parser.getText()) : Optional.empty();
                if (owner.isPresent()) {
                    throw refusal(state.line(), owner.get());
                }
                // A table version is the tap's own number, whatever its properties are called.
                if (member != null && !member.equals("version")) {
                    String property = member.equals("replication_key") ? parser.getText() : member;
                    if (anywhere.contains(property) && isHidden(property, parser.getParsingContext())) {
                        throw refusal(state.line(), property);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A database tap files a stream's bookmark under an id such as {@code shop-public-users}. With no stream to go by, any counts. */
    private boolean isHidden(String property, JsonStreamContext object) {
        Deque<String> path = new ArrayDeque<>();
        for (JsonStreamContext outer = object.getParent(); outer != null; outer = outer.getParent()) {
            Optional.ofNullable(outer.getCurrentName()).ifPresent(path::push);
        }
        String id = path.stream().dropWhile("bookmarks"::equals).findFirst().orElse("");
        List<StreamSettings> streams = IntStream.range(0, id.length())
                .filter(start -> start == 0 || id.charAt(start - 1) == '-')
                .mapToObj(start -> settings.streamFor(Cuts.table(id.substring(start))))
                .flatMap(Optional::stream)
                .toList();
        return streams.isEmpty()
                || streams.stream().anyMatch(stream -> HiddenNames.of(stream).contains(property));
    }

    private static Failure refusal(long line, String property) {
        return Lines.broken(
                line,
                "the tap keeps a bookmark on " + property
                        + ", which is masked or excluded, and its state would have that value in clear",
                "Give the tap another replication key, or stop hiding " + property);
    }
}
