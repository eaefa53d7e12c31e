package dev.schemahold.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A target's inputs, from {@code src/test/seeds}. Each line is one, as text or after {@code hex:}, and a line that begins with two
 * spaces is a further line of the one before. In text, {@code <<500*piece>>} repeats a piece.
 *
 * @param valid inputs that the parser must take
 * @param findings those after the line {@code # Findings}, which it may take or refuse
 */
record Seeds(List<byte[]> valid, List<byte[]> findings) {
    static final String HEX = "hex:";
    private static final Pattern REPEAT = Pattern.compile("<<([0-9]+)\\*(.+?)>>");

    static Seeds of(String target) throws IOException {
        String[] parts =
                Files.readString(Path.of("src/test/seeds", target + ".txt")).split("\n# Findings\n", 2);
        return new Seeds(inputs(parts[0]), parts.length == 1 ? List.of() : inputs(parts[1]));
    }

    List<byte[]> all() {
        return Stream.concat(valid.stream(), findings.stream()).toList();
    }

    private static List<byte[]> inputs(String text) {
        return Stream.of(text.split("\n(?!  )"))
                .filter(seed -> !seed.isEmpty() && !seed.startsWith("#"))
                .map(Seeds::bytes)
                .toList();
    }

    private static byte[] bytes(String seed) {
        return seed.startsWith(HEX)
                ? HexFormat.of().parseHex(seed.substring(HEX.length()))
                : REPEAT.matcher(seed.replace("\n  ", "\n"))
                        .replaceAll(found ->
                                Matcher.quoteReplacement(found.group(2).repeat(Integer.parseInt(found.group(1)))))
                        .getBytes(UTF_8);
    }
}
