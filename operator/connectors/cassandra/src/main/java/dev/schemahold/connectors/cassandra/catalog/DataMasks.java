package dev.schemahold.connectors.cassandra.catalog;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.schemahold.connectors.cassandra.session.CassandraSession;
import dev.schemahold.connectors.cassandra.session.Cql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.List;

/** Keeps the stand-ins that the server shows for a masked column from being taken for its values. */
public final class DataMasks {
    private DataMasks() {}

    /** Fails if one of the columns is masked for this user. */
    public static void requireNone(CassandraSession session, TableName table, List<CqlColumn> columns) {
        String masked = columns.stream()
                .filter(CqlColumn::masked)
                .map(CqlColumn::name)
                .distinct()
                .collect(joining(", "));
        String user = Cql.name(session.address().user());
        if (!masked.isEmpty() && !session.address().user().isEmpty() && !mayUnmask(session, table, user)) {
            throw new Failure(
                    Reason.PERMISSION_DENIED,
                    "the server masks the values of " + masked,
                    "Run GRANT UNMASK ON TABLE " + Cql.name(table) + " TO " + user
                            + ", or name them in excludeColumns");
        }
    }

    private static boolean mayUnmask(CassandraSession session, TableName table, String user) {
        return session.system("LIST ROLES OF " + user).stream().anyMatch((Row role) -> role.getBoolean("super"))
                || !session.system("LIST UNMASK PERMISSION ON TABLE " + Cql.name(table) + " OF " + user)
                        .isEmpty();
    }
}
