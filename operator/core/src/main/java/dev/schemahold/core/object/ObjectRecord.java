package dev.schemahold.core.object;

import dev.schemahold.core.Digests;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.settings.Carry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object that the flow has made or adopted, and so may change or drop.
 *
 * @param key see {@link WantedObject}, also for {@code owner} and {@code stream}
 * @param carry the entry of {@code carry} that brought it; null when it was declared
 * @param wanted a digest of what was wanted when it was last found right
 * @param observed the same of what the destination then had. It is empty when it has just been made, and null when it is to be made with no decision.
 */
public record ObjectRecord(
        String key,
        String owner,
        String stream,
        ObjectName name,
        @Nullable Carry carry,
        String wanted,
        @Nullable String observed) {

    static ObjectRecord of(WantedObject wanted, @Nullable String observed) {
        return new ObjectRecord(
                wanted.key(),
                wanted.owner(),
                wanted.stream(),
                wanted.name(),
                wanted.carry(),
                wanted.digest(),
                observed);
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

    public ObjectRecord pending() {
        return new ObjectRecord(key, owner, stream, name, carry, wanted, null);
    }

    ObjectRecord named(ObjectName now) {
        return new ObjectRecord(key, owner, stream, now, carry, wanted, observed);
    }
}
