package dev.schemahold.testkit.fault;

import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.StagedEnd;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Servers for one test at a time, which it may stop. Each is started when it is first needed. */
public final class Grounds implements AutoCloseable {
    private final Map<String, PostgresServer> postgres = new HashMap<>();
    private final Map<String, MySqlServer> mySql = new HashMap<>();

    public Grounds() {}

    public Site source(Product product) {
        return source(product, end -> end);
    }

    /** The flow sees the database as the function makes it. */
    public Site source(Product product, UnaryOperator<End> seen) {
        if (product == Product.POSTGRESQL) {
            PostgresEnd end = postgres("source", PostgresServer.NEWEST);
            return new PostgresSite(seen.apply(end), end.database());
        }
        MySqlEnd end = MySqlEnd.source(mySql("source", product));
        return new MySqlSite(seen.apply(end), end);
    }

    public Site destination(Product product) {
        if (product == Product.POSTGRESQL) {
            return new PostgresSite(postgres("destination", PostgresServer.OLDEST));
        }
        MySqlEnd end = MySqlEnd.destination(mySql("destination", product));
        return new MySqlSite(end, end);
    }

    public Site destination(StagedProduct product) {
        PostgresEnd state = postgres("destination", PostgresServer.OLDEST);
        return new PostgresSite(StagedEnd.withState(product.sink(state.database()), state), state.database());
    }

    private PostgresEnd postgres(String role, int version) {
        return PostgresEnd.on(postgres.computeIfAbsent(role, absent -> PostgresServer.start(version)));
    }

    /** Its commits reach the operating system, so they outlast a kill of the server. */
    private MySqlServer mySql(String role, Product product) {
        return mySql.computeIfAbsent(
                role + product,
                absent -> MySqlServer.start(
                        MySqlServer.Flavour.valueOf(product.name()),
                        List.of("--innodb-flush-log-at-trx-commit=2", "--log-slave-updates")));
    }

    @Override
    public void close() {
        postgres.values().forEach(PostgresServer::close);
        mySql.values().forEach(MySqlServer::close);
    }
}
