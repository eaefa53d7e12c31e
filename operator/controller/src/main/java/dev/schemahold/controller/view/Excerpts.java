package dev.schemahold.controller.view;

import dev.schemahold.api.hold.HoldChange;
import dev.schemahold.api.hold.HoldOption;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.HoldStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Cuts a hold down to what an object can take, and says what it left out. JSON may take six bytes for a character. */
public final class Excerpts {
    private static final int CHANGES_LENGTH = 48_000;
    private static final int SQL_LENGTH = 32_000;
    private static final int HAZARDS_LENGTH = 8_000;
    private static final int TEXT_LENGTH = 4_000;

    private Excerpts() {}

    /** The last change then stands for the rest, so that no match passes for one that has seen them all. */
    public static HoldSpec of(HoldSpec spec) {
        List<HoldChange> changes = first(
                spec.changes().stream().map(Excerpts::of).toList(),
                change -> change.toString().length(),
                CHANGES_LENGTH,
                left -> new HoldChange("More", null, null, left + " more"));
        return new HoldSpec(spec.pipeline(), spec.destination(), spec.stream(), spec.scope(), changes, spec.release());
    }

    private static HoldChange of(HoldChange change) {
        return new HoldChange(change.kind(), change.column(), clip(change.from()), clip(change.to()));
    }

    public static HoldStatus of(HoldStatus status) {
        return new HoldStatus(
                status.observedGeneration(),
                status.state(),
                clip(status.message()),
                clip(status.outcome()),
                status.heldValues(),
                status.plan(),
                status.options().stream().map(Excerpts::of).toList(),
                status.request(),
                status.route(),
                status.answered(),
                status.openedAt(),
                status.closedAt(),
                status.conditions());
    }

    private static HoldOption of(HoldOption option) {
        List<HoldOption.Warning> hazards = option.hazards().stream()
                .map(hazard -> new HoldOption.Warning(hazard.code(), Conditions.clip(hazard.message(), TEXT_LENGTH)))
                .toList();
        return new HoldOption(
                option.action(),
                Conditions.clip(option.effect(), TEXT_LENGTH),
                first(
                        option.sql(),
                        String::length,
                        SQL_LENGTH,
                        left -> "-- " + left + " more, which schemahold plan prints"),
                first(
                        hazards,
                        hazard -> hazard.toString().length(),
                        HAZARDS_LENGTH,
                        left -> new HoldOption.Warning("More", left + " more, which schemahold plan prints")),
                option.command());
    }

    private static <T> List<T> first(List<T> items, ToIntFunction<T> length, int room, IntFunction<T> rest) {
        List<T> kept = new ArrayList<>();
        int used = 0;
        for (T item : items) {
            used += length.applyAsInt(item);
            if (used > room) {
                kept.add(rest.apply(items.size() - kept.size()));
                break;
            }
            kept.add(item);
        }
        return List.copyOf(kept);
    }

    private static @Nullable String clip(@Nullable String text) {
        return text == null ? null : Conditions.clip(text, TEXT_LENGTH);
    }
}
