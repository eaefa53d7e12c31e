package dev.schemahold.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.schemahold.api.ApiJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Results go to standard output, and everything else to standard error. */
public final class Terminal {
    /** Names come from databases, and one must not be able to repaint the SQL that someone is about to approve. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");

    private final InputStream in;
    private final BufferedReader lines;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Set<String> failures;

    public Terminal(InputStream in, OutputStream out, OutputStream err) {
        this(in, new PrintWriter(out, true, UTF_8), new PrintWriter(err, true, UTF_8), ConcurrentHashMap.newKeySet());
    }

    private Terminal(InputStream in, PrintWriter out, PrintWriter err, Set<String> failures) {
        this.in = in;
        this.lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        this.out = out;
        this.err = err;
        this.failures = failures;
    }

    /** For a command whose input and output belong to other programs: it reads nothing, and prints to standard error. */
    public Terminal aside() {
        return new Terminal(InputStream.nullInputStream(), err, err, failures);
    }

    public InputStream in() {
        return in;
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public void print(String text) {
        out.println(visible(text));
    }

    public void note(String text) {
        err.println(visible(text));
    }

    /** Reports a failure that need not stop the rest of the command. The exit code will still say so. */
    public void fail(String text) {
        if (failures.add(text)) {
            note("error: " + text);
        }
    }

    public boolean hasFailed() {
        return !failures.isEmpty();
    }

    public void json(Object value) {
        ObjectMapper mapper = ApiJson.mapper();
        try {
            out.println(mapper.writerWithDefaultPrettyPrinter().writeValueAsString(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void yaml(Object value) {
        out.print(ApiJson.serialization().asYaml(value).replaceFirst("^---\n", ""));
        out.flush();
    }

    /** The next line of input, or none at its end. */
    public Optional<String> ask(String prompt) {
        err.print(prompt);
        err.flush();
        try {
            return Optional.ofNullable(lines.readLine()).map(String::strip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String visible(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
}
