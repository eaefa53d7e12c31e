package dev.schemahold.connectors.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.state.StateTransaction;
import org.junit.jupiter.api.Test;

class InMemoryTest extends SqliteContract {
    @Override
    Location location() {
        return Location.of(endpoint("sqlite::memory:"));
    }

    @Override
    protected boolean readsBesideAWriter() {
        return false;
    }

    @Test
    void eachClientHasADatabaseOfItsOwn() {
        write(tx -> tx.saveFlowState(FLOW, "ours"));

        try (DatabaseClient other = new SqliteConnector().open(endpoint("sqlite::memory:"));
                StateTransaction tx = other.stateStore().begin(null, BRIEF)) {
            assertThat(tx.isPrepared()).isFalse();
            assertThat(other.identity()).isNotEqualTo(client.identity());
        }
    }

    @Test
    void itSaysThatItIsNeitherASourceNorADestination() {
        assertThatThrownBy(client::source)
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("a Connection of type sqlite cannot be a source. Refer to");
        assertThatThrownBy(client::sink).hasMessageContaining("a Connection of type sqlite cannot be a destination");
        assertThatThrownBy(new SqliteConnector()::dialect).hasMessageContaining("cannot be a destination");
    }
}
