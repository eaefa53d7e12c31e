package dev.schemahold.connectors.duckdb.ddl;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.warehouse.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the SQL that DuckDB's catalog gives for tables, indexes and views. */
public final class SqlText {
    private static final Pattern TOKEN = Pattern.compile("(?:'[^']*+')++|(?:\"[^\"]*+\")++|[\\w$\\P{ASCII}]++|[(),]");

    private SqlText() {}

    /** DuckDB folds ASCII letters and no others. */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        name.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** Where the first parenthesis is that is in no name or string. */
    public static int opening(String sql) {
        return after(sql, "(") - 1;
    }

    /** Where a word ends that is in no name or string; negative when there is none. */
    public static int after(String sql, String word) {
        return TOKEN.matcher(sql)
                .results()
                .filter(token -> token.group().equals(word))
                .mapToInt(MatchResult::end)
                .findFirst()
                .orElse(-1);
    }

    /** The items between the first pair of parentheses. */
    public static List<String> items(String sql) {
        List<String> items = new ArrayList<>();
        int start = opening(sql) + 1;
        int depth = 1;
        Matcher token = TOKEN.matcher(sql.replace('[', '(')
                        .replace(']', ')')
                        .replace('{', '(')
                        .replace('}', ')'))
                .region(start, sql.length());
        while (depth > 0 && token.find()) {
            depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
            if (depth == 0 || (depth == 1 && token.group().equals(","))) {
                items.add(sql.substring(start, token.start()).strip());
                start = token.end();
            }
        }
        return items;
    }

    /** Every name in it that is not a function's, folded. */
    public static Set<String> names(String sql) {
        return TOKEN.matcher(sql)
                .results()
                .flatMap(token -> name(sql, token).stream())
                .collect(toSet());
    }

    /** The same SQL with other names for some, which are given folded. */
    static String renamed(String sql, Map<String, String> names) {
        return TOKEN.matcher(sql)
                .replaceAll(token -> Matcher.quoteReplacement(
                        name(sql, token).map(names::get).map(Sql::quote).orElse(token.group())));
    }

    private static Optional<String> name(String sql, MatchResult token) {
        String text = token.group();
        if (text.startsWith("'") || sql.startsWith("(", token.end())) {
            return Optional.empty();
        }
        return Optional.of(fold(
                text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text));
    }
}
