package dev.schemahold.fuzz;

import dev.schemahold.connectors.mysql.binlog.BinlogJsonTarget;
import dev.schemahold.connectors.mysql.binlog.BinlogTarget;
import dev.schemahold.connectors.mysql.log.DdlTarget;
import dev.schemahold.connectors.postgres.log.PgoutputTarget;
import dev.schemahold.connectors.postgres.session.CopyBinaryTarget;
import dev.schemahold.connectors.postgres.session.CopyTextTarget;
import dev.schemahold.connectors.singer.SingerTarget;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Every fuzz target, by the name of its file of seeds. */
final class Targets {
    static final Map<String, Supplier<FuzzTarget>> ALL = new TreeMap<>(Map.ofEntries(
            Map.entry("pgoutput", PgoutputTarget::new),
            Map.entry("copy-text", CopyTextTarget::new),
            Map.entry("copy-binary", CopyBinaryTarget::new),
            Map.entry("binlog", BinlogTarget::new),
            Map.entry("binlog-json", BinlogJsonTarget::new),
            Map.entry("binlog-ddl", DdlTarget::new),
            Map.entry("singer", SingerTarget::new),
            Map.entry("debezium-values", DebeziumValueTarget::new),
            Map.entry("debezium-messages", DebeziumMessageTarget::new),
            Map.entry("types", TypeTarget::new),
            Map.entry("urls", UrlTarget::new)));

    private Targets() {}
}
