package dev.schemahold.core.object;

import static java.util.stream.Collectors.toCollection;

import dev.schemahold.core.Digests;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.settings.Carry;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * An object that the flow has made or adopted, and so may change or drop.
 *
 * @param key see {@link WantedObject}, also for {@code owner} and {@code stream}
 * @param carry the entry of {@code carry} that brought it; null when it was declared
 * @param wanted a digest of what was wanted when it was last found right
 * @param observed the same of what the destination then had. It is empty when it has just been made, and null when it is to be made with no decision.
 * @param displaced null unless it was dropped for a while, and is yet to be made again
 * @param grants the statements that give it its owner and grants again. They are kept from just before it is dropped until it is next seen.
 */
public record ObjectRecord(
        String key,
        String owner,
        String stream,
        ObjectName name,
        @Nullable Carry carry,
        String wanted,
        @Nullable String observed,
        @Nullable Displaced displaced,
        List<String> grants) {

    /**
     * How an object that was in the way may be made again.
     *
     * @param approved the digests of the statements that the release which dropped it covers; null when no release did
     */
    public record Displaced(@Nullable Set<String> approved) {

        public static final Displaced WITH_NO_DECISION = new Displaced(null);

        public static Displaced approving(List<String> sql) {
            return new Displaced(digests(sql));
        }

        boolean allows(List<String> sql) {
            return approved == null || approved.containsAll(digests(sql));
        }

        private static Set<String> digests(List<String> sql) {
            return sql.stream().map(each -> Digests.of(12, List.of(each))).collect(toCollection(TreeSet::new));
        }
    }

    static ObjectRecord of(WantedObject wanted, @Nullable String observed) {
        return new ObjectRecord(
                wanted.key(),
                wanted.owner(),
                wanted.stream(),
                wanted.name(),
                wanted.carry(),
                wanted.digest(),
                observed,
                null,
                List.of());
    }

    /** The record of an object that the destination has just as it is wanted. */
    public static ObjectRecord asWanted(WantedObject wanted) {
        return of(wanted, wanted.digest());
    }

    static String digest(Definition definition) {
        return Digests.of(12, List.of(definition.describe()));
    }

    public boolean isPending() {
        return observed == null;
    }

    /** The record of an object that is about to be dropped or made, and is to have these grants when it is there again. */
    public ObjectRecord pending(@Nullable Displaced how, List<String> kept) {
        return new ObjectRecord(key, owner, stream, name, carry, wanted, null, how, kept);
    }

    ObjectRecord keeping(List<String> kept) {
        return new ObjectRecord(key, owner, stream, name, carry, wanted, observed, displaced, kept);
    }

    ObjectRecord named(ObjectName now) {
        return new ObjectRecord(key, owner, stream, now, carry, wanted, observed, displaced, grants);
    }
}
