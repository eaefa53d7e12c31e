package dev.schemahold.spi.value;

import dev.schemahold.core.type.ValueFit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An array fits when each of its elements does. Bounds, nesting and NULLs are kept as they are. */
final class ArrayFits {
    private static final Pattern ELEMENT = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^{},\"]++", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private ArrayFits() {}

    static ValueFit of(ValueFit element) {
        if (element == ValueFit.ALWAYS) {
            return element;
        }
        return value -> {
            int open = value.indexOf('{');
            if (open < 0) {
                return null;
            }
            StringBuilder fitted = new StringBuilder(value.substring(0, open));
            Matcher elements = ELEMENT.matcher(value.substring(open));
            while (elements.find()) {
                String quoted = elements.group(1);
                if (quoted == null && elements.group().equals("NULL")) {
                    continue;
                }
                String fit = element.fit(
                        quoted == null
                                ? elements.group()
                                : ESCAPE.matcher(quoted).replaceAll("$1"));
                if (fit == null) {
                    return null;
                }
                String escaped = fit.replace("\\", "\\\\").replace("\"", "\\\"");
                elements.appendReplacement(fitted, Matcher.quoteReplacement('"' + escaped + '"'));
            }
            return elements.appendTail(fitted).toString();
        };
    }
}
