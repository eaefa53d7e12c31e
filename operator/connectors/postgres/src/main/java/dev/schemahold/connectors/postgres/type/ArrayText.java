package dev.schemahold.connectors.postgres.type;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The elements in the text of an array, of any number of dimensions. */
public final class ArrayText {
    private static final Pattern ELEMENT = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^{},\"]++", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private ArrayText() {}

    /** Those that are not NULL. */
    public static List<String> elements(String array) {
        return ELEMENT.matcher(array.substring(array.indexOf('{')))
                .results()
                .filter(found -> !found.group().equals("NULL"))
                .map(ArrayText::unquoted)
                .toList();
    }

    /** The same array of other elements, which must need no quotes. */
    static String map(String array, UnaryOperator<String> change) {
        int open = array.indexOf('{');
        return array.substring(0, open)
                + ELEMENT.matcher(array.substring(open))
                        .replaceAll(found -> found.group().equals("NULL") ? "NULL" : change.apply(unquoted(found)));
    }

    private static String unquoted(MatchResult found) {
        return found.group(1) == null
                ? found.group()
                : ESCAPE.matcher(found.group(1)).replaceAll("$1");
    }
}
