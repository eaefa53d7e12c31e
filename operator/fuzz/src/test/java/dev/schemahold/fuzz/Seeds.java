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
 * @param valid the inputs that mutations begin from, which the parser must take
 * @param taken findings after the line {@code # Taken}, which it must take too
 * @param refused findings after the line {@code # Refused}, which it must refuse
 */
record Seeds(List<byte[]> valid, List<byte[]> taken, List<byte[]> refused) {
    static final String HEX = "hex:";
    private static final Pattern REPEAT = Pattern.compile("<<([0-9]+)\\*(.+?)>>");

    static Seeds of(String target) throws IOException {
        String text = Files.readString(Path.of("src/test/seeds", target + ".txt"));
        String[] refused = (text + "\n# Refused\n").split("\n# Refused\n", -1);
        String[] taken = (refused[0] + "\n# Taken\n").split("\n# Taken\n", -1);
        return new Seeds(inputs(taken[0]), inputs(taken[1]), inputs(refused[1]));
    }

    List<byte[]> all() {
        return Stream.of(valid, taken, refused).flatMap(List::stream).toList();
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
