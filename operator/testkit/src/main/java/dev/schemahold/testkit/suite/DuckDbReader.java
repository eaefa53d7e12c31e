package dev.schemahold.testkit.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Another process that asks a DuckDB file for one value, and keeps the file open until it is closed. */
public final class DuckDbReader implements AutoCloseable {
    private final Process process;
    private final String answer;

    public DuckDbReader(Path file, String sql) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        try {
            process = new ProcessBuilder(
                            java,
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            DuckDbReader.class.getName(),
                            file.toString(),
                            sql)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            answer = requireNonNull(
                    new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8)).readLine(),
                    "The reader could not query the file");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] arguments) throws SQLException, IOException {
        try (Connection connection = DuckDbEnd.connect(Path.of(arguments[0]), true);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(arguments[1])) {
            System.out.println(result.next() ? result.getString(1) : "no row");
            System.in.readAllBytes();
        }
    }

    public String answer() {
        return answer;
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
