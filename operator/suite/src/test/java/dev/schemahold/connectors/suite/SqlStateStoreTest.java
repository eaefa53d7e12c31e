package dev.schemahold.connectors.suite;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.testkit.contract.StateStoreContract;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.suite.End;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Product.class)
class SqlStateStoreTest extends StateStoreContract {
    @AutoClose
    private final Ends ends = new Ends();

    @Parameter
    private Product product;

    private End database;
    private StateStore store;
    private StateStore rival;

    @BeforeEach
    void open() {
        database = new FormatScenes(ends).destination(product);
        Endpoint endpoint = database.endpoint();
        store = ends.keep(Connectors.of(endpoint.type()).open(endpoint)).stateStore();
        rival = ends.keep(Connectors.of(endpoint.type()).open(endpoint)).stateStore();
    }

    @Override
    protected StateStore store() {
        return store;
    }

    @Override
    protected StateStore rival() {
        return rival;
    }

    @Override
    protected void raiseFormat() {
        database.execute("UPDATE _schemahold.format SET version = version + 1");
    }

    @Override
    protected List<String> columnNames() {
        return database
                .query("SELECT column_id, column_name, coalesce(hold, '-') FROM _schemahold.columns ORDER BY column_id")
                .stream()
                .map(row -> String.join(" ", row))
                .toList();
    }
}
