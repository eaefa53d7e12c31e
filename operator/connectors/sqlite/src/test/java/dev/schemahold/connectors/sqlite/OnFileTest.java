package dev.schemahold.connectors.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.state.SpoolStore;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OnFileTest extends SqliteContract {
    @TempDir
    private Path directory;

    private Path file() {
        return directory.resolve("a #100%/state.db");
    }

    @Override
    Location location() {
        return Location.of(endpoint("sqlite://" + file()));
    }

    /** Another process, which commits once and then waits in its next transaction. */
    static final class Holder {
        public static void main(String[] arguments) throws IOException {
            StateStore store = new SqliteConnector()
                    .open(new Endpoint("sqlite", arguments[0], null, null))
                    .stateStore();
            store.prepare(Duration.ofSeconds(30));
            if (store.lease(FLOW) == null) {
                System.out.println("refused");
                return;
            }
            StateTransaction tx = store.begin(FLOW, Duration.ofSeconds(30));
            tx.saveFlowState(FLOW, "committed");
            tx.commit();
            store.begin(FLOW, Duration.ofSeconds(30)).saveFlowState(FLOW, "unfinished");
            System.out.println("writing");
            System.in.read();
        }
    }

    private Process startHolder(Path path) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.sqlite.tmpdir=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        "sqlite://" + path)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    @Test
    void aKilledProcessLeavesItsCommitsAndFreesItsLease() throws Exception {
        Process holder = startHolder(file());
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("writing");
            assertThat(store().isLeased(FLOW)).isTrue();
            assertThat(store().lease(FLOW)).isNull();
            assertThat(flowState()).contains("committed");
            try (StateTransaction tx = store().begin(null, Duration.ofMillis(50))) {
                assertFails(Reason.LOCK_TIMEOUT, () -> tx.saveStatus(FLOW, "blocked"));
                assertThatThrownBy(tx::commit).isInstanceOf(Failure.class);
            }
        } finally {
            holder.destroyForcibly().waitFor();
        }

        assertThat(store().isLeased(FLOW)).isFalse();
        assertThat(store().lease(FLOW)).isNotNull();
        write(tx -> tx.saveStatus(FLOW, "next"));
        assertThat(flowState()).contains("committed");
    }

    @Test
    void aLeaseHoldsAgainstAnotherProcessByAnyPathAfterThisOneHasLookedAtIt() throws Exception {
        assertThat(store().lease(FLOW)).isNotNull();
        Path link = Files.createSymbolicLink(directory.resolve("link.db"), file());
        try (DatabaseClient linked = new SqliteConnector().open(endpoint("sqlite://" + link))) {
            assertThat(linked.identity()).isEqualTo(client.identity());
            assertThat(linked.stateStore().isLeased(FLOW)).isTrue();
            assertThat(linked.stateStore().lease(FLOW)).isNull();
        }

        Process holder = startHolder(link);
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("refused");
        } finally {
            holder.destroyForcibly().waitFor();
        }
        client.close();
        assertThat(rival().isLeased(FLOW)).isFalse();
    }

    @Test
    void theFileIsPrivateSyncsEachCommitAndKeepsNoRemovedValue() throws IOException {
        write(tx -> tx.heldValues("t").add(List.of(held("a", 1, "hunter2".repeat(2000)), held("a", 2, "stays"))));
        write(tx -> tx.heldValues("t").removeColumns(Set.of(1)));

        assertThat(sql("PRAGMA synchronous")).as("FULL").containsExactly("2");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
                .isEqualTo("rw-------");
        client.close();
        assertThat(Files.readString(file(), StandardCharsets.ISO_8859_1))
                .contains("stays")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void deliveredEntriesAreErasedOnRequestThoughTheirPagesAreInUseAgain(boolean stoppedFirst) throws IOException {
        write(tx -> tx.spool("t")
                .add(new SpoolStore.Entry(0, 0, "hunter2".repeat(90_000).getBytes(UTF_8))));
        write(tx -> tx.spool("t").removeHead(0, 0));
        write(tx -> tx.spool("u")
                .add(new SpoolStore.Entry(0, 0, "stays".repeat(20_000).getBytes(UTF_8))));
        assertThat(stored().contains("hunter2")).isTrue();

        if (stoppedFirst) {
            Sessions sessions = new Sessions(location());
            Session session = sessions.begin(null, Duration.ofSeconds(5));
            FreePages.requestErasure(session);
            session.commit();
            sessions.close();
            store().prepare(Duration.ofSeconds(5));
        } else {
            write(StateTransaction::eraseDelivered);
        }

        assertThat(stored().contains("hunter2")).isFalse();
        assertThat(sql("SELECT table_id || ' ' || length(entry) FROM spool")).containsExactly("u 100000");
    }

    private String stored() throws IOException {
        return Files.readString(file(), StandardCharsets.ISO_8859_1)
                + Files.readString(Path.of(file() + "-wal"), StandardCharsets.ISO_8859_1);
    }

    @Test
    void lookingMakesNoFile() {
        assertThat(client.describe().version()).startsWith("SQLite 3.");
        assertThat(store().isLeased(FLOW)).isFalse();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aFileThatIsSomethingElseIsRefusedAndLeftAsItIs() throws IOException {
        Files.createDirectories(file().getParent());
        Files.writeString(file(), "my notes\n".repeat(100));
        assertThatThrownBy(() -> store().prepare(BRIEF))
                .hasMessageContaining(file() + " is damaged, or is not a database");
        assertThat(file()).hasContent("my notes\n".repeat(100));

        Files.writeString(file(), "");
        sql("CREATE TABLE mine (a)");
        assertThatThrownBy(() -> rival().prepare(BRIEF)).hasMessageContaining("has another program's tables");
        assertThat(sql("PRAGMA journal_mode")).containsExactly("delete");
    }

    @Test
    void aPlaceThatCannotHaveAFileIsNamed() throws IOException {
        Files.writeString(file().getParent(), "in the way");

        assertFails(Reason.PERMISSION_DENIED, () -> store().prepare(BRIEF));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "state.db",
                "sqlite:state.db",
                "sqlite://host/state.db",
                "sqlite:///",
                "sqlite:///state.db?mode=ro"
            })
    void aUrlThatNamesNoFileIsRefusedWithAnExample(String url) {
        assertThatThrownBy(() -> new SqliteConnector().open(endpoint(url)))
                .hasMessageContaining("Write sqlite:///absolute/path.db");
    }
}
