package dev.schemahold.connectors.singer;

import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks messages against the Pipeline, and knows where a commit may end. A rerun sends again what came after the last
 * STATE, so rows with no key are committed only together with the STATE that follows them.
 */
final class Cuts {
    private final SourceSettings settings;
    private final Map<String, Optional<StreamSettings>> streams = new HashMap<>();
    private final Map<String, Boolean> keyed = new HashMap<>();
    private final Map<String, Long> activated = new HashMap<>();

    /** Streams with no key that have sent rows of a version which is yet to replace the old ones. */
    private final Set<String> replacing = new HashSet<>();

    private final HiddenBookmarks bookmarks;
    private boolean unrepeatable;

    Cuts(SourceSettings settings) {
        this.settings = settings;
        bookmarks = new HiddenBookmarks(settings);
    }

    static TableName table(String stream) {
        return new TableName("", stream);
    }

    /** Returns whether the Pipeline wants the message. */
    boolean take(Message message) {
        if (message instanceof Message.Schema schema) {
            // If it is refused, so are its records.
            streams.remove(schema.stream());
            Optional<StreamSettings> stream = settingsOf(schema);
            stream.ifPresent(own -> {
                requireVisibleKey(schema, own);
                HiddenBookmarks.check(schema, own);
                streams.put(schema.stream(), stream);
                keyed.put(schema.stream(), !StreamShape.keyOf(schema, own).isEmpty());
            });
            return stream.isPresent();
        }
        if (message instanceof Message.Data data) {
            Optional<StreamSettings> stream = streams.getOrDefault(data.schema().stream(), Optional.empty());
            stream.ifPresent(own -> {
                bookmarks.note(data, own);
                take(data, StreamShape.keyOf(data.schema(), own));
            });
            return stream.isPresent();
        }
        if (message instanceof Message.Batch batch) {
            return streams.getOrDefault(batch.schema().stream(), Optional.empty())
                    .isPresent();
        }
        if (message instanceof Message.Activation activation) {
            if (settings.streamFor(table(activation.stream())).isEmpty()) {
                return false;
            }
            activated.put(activation.stream(), activation.version());
            replacing.remove(activation.stream());
            unrepeatable |= !keyed.getOrDefault(activation.stream(), false);
            return true;
        }
        bookmarks.check((Message.State) message);
        unrepeatable &= !replacing.isEmpty();
        return true;
    }

    /** A stream that is passed over would never be sent again, so the Pipeline must say that it means that. */
    private Optional<StreamSettings> settingsOf(Message.Schema schema) {
        TableName name = table(schema.stream());
        Optional<StreamSettings> stream = settings.streamFor(name);
        if (stream.isEmpty() && !excludes(schema.stream())) {
            throw Lines.broken(
                    schema.line(),
                    "the tap sends the stream " + name + ", which the Pipeline does not name",
                    "Add it to streams, or to excludeStreams");
        }
        return stream;
    }

    boolean excludes(String stream) {
        TableName name = table(stream);
        return settings.streamFor(name).isEmpty()
                && settings.excludeStreams().stream().anyMatch(pattern -> pattern.matches(name));
    }

    private static void requireVisibleKey(Message.Schema schema, StreamSettings own) {
        for (String part : StreamShape.keyOf(schema, own)) {
            if (HiddenNames.hides(own, part)) {
                throw Lines.broken(
                        schema.line(),
                        part + " is the key of " + schema.stream() + ", so it must be delivered as it is",
                        "Include it and give it no mask, or name another key");
            }
        }
    }

    private void take(Message.Data data, List<String> key) {
        String stream = data.schema().stream();
        if (key.isEmpty()) {
            unrepeatable = true;
            if (data.version() != null && !data.version().equals(activated.get(stream))) {
                replacing.add(stream);
            }
        }
    }

    /** Whether a commit may end after the last message. */
    boolean allowed() {
        return !unrepeatable;
    }
}
