package dev.schemahold.connectors.singer;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one run has sent of a stream.  */
final class Sightings {
    /** The properties that its records had, beyond those of their schemas. */
    final Set<String> undeclared = new HashSet<>();

    boolean records;

    /** Whether some record had no version, so that an activation cannot tell whether it is meant to stay. */
    boolean unversioned;

    /** The version that its last record named. */
    @Nullable
    Long sent;

    /** The version that it last activated. */
    @Nullable
    Long activated;

    Sightings copy() {
        Sightings copy = new Sightings();
        copy.undeclared.addAll(undeclared);
        copy.records = records;
        copy.unversioned = unversioned;
        copy.sent = sent;
        copy.activated = activated;
        return copy;
    }
}
