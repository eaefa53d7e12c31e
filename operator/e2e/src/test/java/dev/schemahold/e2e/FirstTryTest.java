package dev.schemahold.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Programs;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.IcebergEnd;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The README's two commands, and the query that they print. */
class FirstTryTest {
    private static final Programs DUCKDB = Programs.of("duckdb-cli", "duckdb-cli=1.5.1");

    @AutoClose
    private final Shop shop = new Shop();

    @AutoClose
    private final Scratch scratch = Scratch.create("first-try");

    private Result run(String... arguments) {
        return runWith("state", arguments);
    }

    private Result runWith(String stateHome, String... arguments) {
        return Checkout.schemahold(arguments)
                .withEnvironment(
                        "XDG_STATE_HOME", scratch.directory().resolve(stateHome).toString())
                .in(scratch.directory())
                .run()
                .orThrow();
    }

    /** Runs the last line of a command's output in a shell that has the reader. */
    private String query(Result printed, Path reader) {
        assertThat(printed.stderr().lines())
                .allMatch(line -> line.matches(".*( rows? read|: still syncing).*|warning: .*maxRetainedLog"));
        return Command.of("/bin/sh", "-ec", printed.stdout().lines().reduce("", (earlier, later) -> later))
                .withEnvironment("PATH", reader.getParent() + File.pathSeparator + System.getenv("PATH"))
                .withEnvironment("HOME", scratch.directory().toString())
                .run()
                .orThrow()
                .stdout();
    }

    @Test
    void twoCommandsFillALakeOrAFileAndEachHasItsOwnState() throws IOException {
        shop.source.execute("ALTER TABLE orders RENAME TO \"it's $HOME\"", "UPDATE \"it's $HOME\" SET amount = 4711");
        Path python;
        try (IcebergEnd any = IcebergEnd.local()) {
            python = Path.of(
                    any.python("import sys; rows = [[sys.executable]]").get(0).get(0));
        }

        assertThat(run("init", shop.source.url(), "--to", "./my lake", "-d", "shop")
                        .stdout())
                .contains("Next: schemahold sync -f shop");
        assertThat(query(run("sync", "-f", "shop"), python)).contains("amount: [[4711]]");

        run("init", shop.source.url(), "--to", "shop.duckdb", "-d", "file");
        assertThat(scratch.directory().resolve("file/pipeline.yaml"))
                .content(UTF_8)
                .contains("schema: main");
        assertThat(query(run("sync", "-f", "file"), DUCKDB.path("duckdb"))).contains(" 4711 ");

        try (Stream<Path> files = Files.list(scratch.directory().resolve("state/schemahold"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".db")))
                    .hasSize(2)
                    .allSatisfy(file ->
                            assertThat(Files.getPosixFilePermissions(file)).containsOnly(OWNER_READ, OWNER_WRITE));
        }
        assertThat(shop.slots()).hasSize(2);
        run("teardown", "-f", "shop", "--yes");
        assertThat(shop.slots()).hasSize(1);
    }

    @Test
    void anotherUsersCommandsSayThatTheirStateStoreIsEmptyAndCanDropTheirOwnSlot() {
        run("init", shop.source.url(), "--to", "shop.duckdb", "-d", "shop");
        run("sync", "-f", "shop");
        List<String> first = shop.slots();

        String[] words = {
            scratch.directory().resolve("other/schemahold").toString(),
            "has nothing for this Pipeline",
            "XDG_STATE_HOME"
        };
        assertThat(runWith("other", "status", "-f", "shop").stdout()).contains(words);
        assertThat(runWith("other", "holds", "-f", "shop").stderr()).contains(words);

        assertThat(runWith("other", "sync", "-f", "shop").stdout())
                .contains("has no record of it", "synced 0 of 1 table (1 held)");
        assertThat(shop.slots()).hasSize(2);
        assertThat(runWith("other", "teardown", "-f", "shop", "--yes").stderr()).doesNotContain("has nothing for");
        assertThat(shop.slots()).isEqualTo(first);

        shop.source.execute("UPDATE orders SET amount = 7");
        assertThat(run("sync", "-f", "shop").stdout()).contains("synced 1 table\n");
    }
}
