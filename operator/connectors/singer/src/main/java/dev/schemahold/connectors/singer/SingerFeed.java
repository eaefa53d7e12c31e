package dev.schemahold.connectors.singer;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.spi.source.ChangeConsumer;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.Feed;
import dev.schemahold.spi.source.Protocol;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One flow's place in a tap's output. */
final class SingerFeed implements Feed {
    private final SingerInput input;
    private final Protocol.Receiver flow;
    private final Consumer<String> warnings;
    private final String run = UUID.randomUUID().toString();
    private final long began;
    private final Map<String, Sightings> sightings = new LinkedHashMap<>();
    /** What the last batch would make of them, once it is committed. */
    private final Map<String, Sightings> offered = new LinkedHashMap<>();

    private volatile Runnable wake = () -> {};
    private final Repeats repeats = new Repeats();
    private volatile long done;
    private volatile @Nullable RunPosition start;
    private @Nullable RunPosition position;
    private @Nullable String stored;

    SingerFeed(SingerInput input, Protocol.Receiver flow, long began, Consumer<String> warnings) {
        this.input = input;
        this.flow = flow;
        this.began = began;
        this.warnings = warnings;
    }

    /** How many parcels it has acknowledged. */
    long done() {
        return done;
    }

    /** Where the flow stood when it took the feed; null until it has. */
    @Nullable
    RunPosition start() {
        return start;
    }

    void wake() {
        wake.run();
    }

    @Override
    public void onMore(Runnable now) {
        wake = now;
    }

    @Override
    public void acknowledge(@Nullable String now) {
        if (position != null && Objects.equals(now, stored)) {
            return;
        }
        RunPosition next = RunPosition.of(now);
        boolean ours = next.run().equals(run);
        if (position != null && !ours) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "another run of the tap wrote while this one had lost its connection",
                    "Run it again, from what schemahold state prints");
        }
        sightings.putAll(offered);
        repeats.commit();
        start = position == null ? next : start;
        position = next;
        stored = now;
        done = ours ? next.parcels() : 0;
        input.release();
    }

    @Override
    public boolean hasMore() {
        return !input.after(done).isEmpty();
    }

    @Override
    public void read(ChangeConsumer consumer) {
        RunPosition at = requireNonNull(position);
        offered.clear();
        RunPosition first = requireNonNull(start);
        repeats.begin(
                consumer.fingerprints(),
                input.resumedFrom(first) ? first.stateSerial() + 1 : 0,
                first.serial() + 1,
                first.serial() + input.confirmed());
        Batch batch = new Batch(consumer.tables(), new Translator.Outlet(consumer, at.ended(), repeats, warnings));
        for (Parcel parcel : input.after(done)) {
            batch.take(parcel);
            at = at.after(parcel, run, began);
            repeats.endParcel(consumer.fingerprints(), at.serial());
            if (parcel.kind().endsInput()) {
                boolean whole = parcel.kind() == Parcel.Kind.WHOLE_END;
                batch.end(whole);
                if (whole || repeats.movedOn()) {
                    consumer.fingerprints().forget(0, whole ? at.serial() : first.serial());
                }
            }
        }
        batch.translators.values().forEach(Translator::flush);
        batch.checkSpellings();
        consumer.accept(new ChangeEvent.Commit(SingerForms.RUN_POSITION.write(at)));
    }

    /** The streams of one commit. Each begins from its stored shape, so a commit that fails leaves no trace. */
    private final class Batch {
        private final Map<String, SourceTable> shapes = new HashMap<>();
        private final Map<String, Translator> translators = new LinkedHashMap<>();
        private final Translator.Outlet outlet;

        Batch(List<SourceTable> known, Translator.Outlet outlet) {
            this.outlet = outlet;
            known.forEach(shape -> shapes.put(shape.name().name(), shape));
        }

        void take(Parcel parcel) {
            try {
                parcel.read(message -> {
                    if (message instanceof Message.Data data) {
                        of(data.schema().stream()).data(data, parcel);
                    } else if (message instanceof Message.Schema schema) {
                        of(schema.stream()).schema(schema);
                    } else if (message instanceof Message.Activation activation
                            && parcel.kind() != Parcel.Kind.UNCONFIRMED) {
                        of(activation.stream()).activate(activation.version());
                    }
                });
            } catch (IOException e) {
                throw Parcel.failure(e);
            }
        }

        void end(boolean whole) {
            DestinationSettings.DroppedColumns dropped =
                    flow.settings().destination().droppedColumns();
            boolean drops = dropped == DestinationSettings.DroppedColumns.HOLD
                    || (dropped == DestinationSettings.DroppedColumns.DROP && whole);
            Map<TablePattern, List<String>> unknown = new LinkedHashMap<>();
            Set<String> streams = new LinkedHashSet<>(sightings.keySet());
            streams.addAll(offered.keySet());
            for (String stream : streams) {
                of(stream).end(whole, drops);
                unknown.merge(
                        flow.settings()
                                .source()
                                .streamFor(Cuts.table(stream))
                                .orElseThrow()
                                .name(),
                        of(stream).unknownNames(),
                        (some, others) -> some.stream().filter(others::contains).toList());
            }
            unknown.forEach((pattern, names) -> names.forEach(name -> warnings.accept(
                    pattern + " includes, excludes or masks " + name + ", which no record has had. Check the name")));
        }

        void checkSpellings() {
            Map<String, SourceTable> now = new TreeMap<>(shapes);
            translators.forEach((stream, translator) -> translator.table().ifPresent(table -> now.put(stream, table)));
            now.values().stream()
                    .collect(Collectors.groupingBy(
                            table -> flow.settings().source().streamFor(table.name())))
                    .forEach((stream, tables) -> stream.ifPresent(own -> Misspellings.check(own, tables)));
        }

        private Translator of(String stream) {
            return translators.computeIfAbsent(
                    stream,
                    absent -> new Translator(
                            Cuts.table(stream),
                            flow,
                            shapes.get(stream),
                            offered.computeIfAbsent(
                                    stream,
                                    first -> sightings
                                            .getOrDefault(stream, new Sightings())
                                            .copy()),
                            outlet));
        }
    }
}
