package dev.schemahold.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;

/**
 * The scripts that fill and change the table {@code orders}.
 *
 * @param rows a multiple of 200, as there is one transaction of changes for so many
 */
record Workload(long rows) {
    static final String STREAM = "{name: public.orders}";

    long transactions() {
        return rows / 200;
    }

    /** The id of the row that the last change inserts. */
    long lastId() {
        return rows + 50 * transactions();
    }

    String script(String name) {
        try (InputStream script = requireNonNull(Workload.class.getResourceAsStream("/workloads/" + name))) {
            return new String(script.readAllBytes(), UTF_8)
                    .replace("${rows}", Long.toString(rows))
                    .replace("${transactions}", Long.toString(transactions()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void play(String name, Database database) {
        Database superuser = database.asSuperuser();
        Command.of(database.server().psql(), "-X", "-q", "-v", "ON_ERROR_STOP=1", superuser.url())
                .run(script(name) + "alter table orders owner to " + database.user(), Duration.ofMinutes(30))
                .orThrow();
    }
}
