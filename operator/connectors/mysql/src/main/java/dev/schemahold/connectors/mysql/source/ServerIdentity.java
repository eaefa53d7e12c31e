package dev.schemahold.connectors.mysql.source;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Digests;
import java.util.List;
import java.util.stream.Stream;

/**
 * What tells one server from another. MySQL has a UUID. MariaDB has only its server id, which is 1 unless someone sets it, so it
 * is also known by where it is. Its text is part of the stored format.
 *
 * @param whereabouts digests of its data directory, its host name and the address that led to it; empty when they do not matter
 *     or were not recorded
 */
record ServerIdentity(String id, List<String> whereabouts) {
    static ServerIdentity of(MySqlSession session, String address) {
        return session.one(
                MySqlHost.identity(session.isMariaDb()) + ", @@datadir, @@hostname",
                row -> new ServerIdentity(
                        row.getString(1),
                        session.isMariaDb()
                                ? Stream.of(row.getString(2), row.getString(3), address)
                                        .map(fact -> Digests.of(8, List.of(fact)))
                                        .toList()
                                : List.of()));
    }

    static ServerIdentity parse(String text) {
        List<String> parts = List.of(text.split("/", -1));
        return new ServerIdentity(parts.get(0), parts.subList(1, parts.size()));
    }

    /** Given that the ids are equal. A container gets a new host name at each start, and a server may get a new address, but not both at once. */
    boolean isSameAs(ServerIdentity earlier) {
        return earlier.whereabouts.isEmpty() || (agree(earlier, 0) && (agree(earlier, 1) || agree(earlier, 2)));
    }

    private boolean agree(ServerIdentity other, int fact) {
        return whereabouts.get(fact).equals(other.whereabouts.get(fact));
    }

    String text() {
        return Stream.concat(Stream.of(id), whereabouts.stream()).collect(joining("/"));
    }
}
