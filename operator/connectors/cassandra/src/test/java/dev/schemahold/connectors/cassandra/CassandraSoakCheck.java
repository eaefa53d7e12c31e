package dev.schemahold.connectors.cassandra;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.table.Table;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Relay;
import dev.schemahold.testkit.fault.ServerSite;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.model.SoakSource;
import dev.schemahold.testkit.model.SourceTraits;
import dev.schemahold.testkit.model.SourceTraits.Ability;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.suite.MirroredEnd;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The soak from Cassandra. Faults strike the one node, so it has one lane. See docs/development.md. */
class CassandraSoakCheck {
    @Test
    void noFaultLosesOrChangesAValueOrRepeatsDdl() {

        SourceTraits traits = SourceTraits.of(
                "incremental full",
                Ability.COLUMN_CHANGES,
                Ability.KEYLESS_TABLES,
                Ability.PARTITIONS,
                Ability.CONSTRAINTS,
                Ability.TABLE_RENAMES,
                Ability.KEY_CHANGES);
        Soak.runLong(
                List.of(new SoakSource(
                        "CASSANDRA", Product.POSTGRESQL, traits, grounds -> new Node(new CassandraEnd()))),
                1);
    }

    private static final class Node extends ServerSite {
        private final CassandraEnd keyspace;

        Node(CassandraEnd keyspace) {
            super(new Mirror(keyspace), new Relay(CassandraServer.shared().port()));
            this.keyspace = keyspace;
        }

        @Override
        public Endpoint relayed() {
            return keyspace.endpoint(Loopback.ADDRESS + ":" + relay().port(), CassandraEnd.PASSWORD, null);
        }

        @Override
        protected void restart(boolean crash) {
            CassandraServer.shared().restart(crash);
        }

        @Override
        protected Runnable pause() {
            return CassandraServer.shared().pause();
        }
    }

    private static final class Mirror extends MirroredEnd {
        private final CassandraEnd keyspace;

        Mirror(CassandraEnd keyspace) {
            super(keyspace.schema());
            this.keyspace = keyspace;
        }

        @Override
        public Endpoint endpoint() {
            return keyspace.endpoint();
        }

        @Override
        protected void send(String name, Table before, Table after) {
            String table = "ks." + name;
            Set<String> columns = after.types().keySet();
            Function<String, String> declared = column -> column + " " + type(after, column);
            if (before.types().isEmpty()) {
                keyspace.execute("CREATE TABLE " + table + " ("
                        + columns.stream().map(declared).collect(joining(", ")) + ", PRIMARY KEY (id))");
            } else {
                before.types().keySet().stream()
                        .filter(column -> !columns.contains(column))
                        .forEach(column -> keyspace.execute("ALTER TABLE " + table + " DROP " + column));
                columns.stream()
                        .filter(column -> !before.types().containsKey(column))
                        .forEach(column -> keyspace.execute("ALTER TABLE " + table + " ADD " + declared.apply(column)));
            }
            after.deletedSince(before).forEach(id -> keyspace.execute("DELETE FROM " + table + " WHERE id = " + id));
            for (Map<String, String> row : after.changedSince(before)) {
                keyspace.execute("INSERT INTO " + table + " (" + String.join(", ", columns) + ") VALUES ("
                        + columns.stream()
                                .map(column -> row.containsKey(column)
                                                && type(after, column).equals("text")
                                        ? "'" + row.get(column) + "'"
                                        : row.getOrDefault(column, "NULL"))
                                .collect(joining(", "))
                        + ")");
            }
        }

        private static String type(Table table, String column) {
            return table.types()
                    .get(column)
                    .replace("integer", "int")
                    .replaceAll("numeric.*", "decimal")
                    .replaceAll("character.*", "text");
        }
    }
}
