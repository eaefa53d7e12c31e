package dev.schemahold.connectors.mysql.log;

import dev.schemahold.connectors.mysql.binlog.LoggedStatement;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A statement's words, names and signs, read from left to right. Comments are dropped, and so is what strings say. */
final class SqlWords {
    private final List<Word> words;
    private final String schema;
    private int at;

    /** A quoted one is a name, and never a keyword. */
    private record Word(String text, boolean quoted) {}

    private SqlWords(List<Word> words, String schema) {
        this.words = words;
        this.schema = schema;
    }

    static SqlWords of(LoggedStatement statement) {
        String sql = statement.text();
        List<Word> words = new ArrayList<>();
        int at = 0;
        while (at < sql.length()) {
            char next = sql.charAt(at);
            int end = at + 1;
            if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
                // The server blanks the mark of a conditional comment that it did not run.
                end = sql.indexOf('!', at) + 1;
                while (end < sql.length() && Character.isDigit(sql.charAt(end))) {
                    end++;
                }
            } else if (sql.startsWith("*/", at)) {
                end = at + 2;
            } else if (sql.startsWith("/*", at)) {
                end = past(sql, "*/", at + 2);
            } else if (next == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                end = past(sql, "\n", at);
            } else if (next == '`' || next == '"' || next == '\'') {
                boolean name = next == '`' || (next == '"' && statement.ansiQuotes());
                end = pastQuote(sql, at, !name && statement.backslashEscapes());
                String quote = String.valueOf(next);
                words.add(
                        name
                                ? new Word(
                                        sql.substring(at + 1, Math.max(at + 1, end - 1))
                                                .replace(quote + quote, quote),
                                        true)
                                : new Word("'", false));
            } else if (next > ' ') {
                while (isLetter(next) && end < sql.length() && isLetter(sql.charAt(end))) {
                    end++;
                }
                words.add(new Word(sql.substring(at, end), false));
            }
            at = end;
        }
        return new SqlWords(words, statement.schema());
    }

    boolean isEmpty() {
        return at >= words.size();
    }

    /** Whether these keywords or signs come next. */
    boolean at(String phrase) {
        String[] wanted = phrase.split(" ", -1);
        return at + wanted.length <= words.size()
                && IntStream.range(0, wanted.length)
                        .allMatch(i -> !words.get(at + i).quoted()
                                && words.get(at + i).text().equalsIgnoreCase(wanted[i]));
    }

    boolean atAny(String... phrases) {
        return Arrays.stream(phrases).anyMatch(this::at);
    }

    /** Passes the first of these phrases that comes next, if one does. */
    boolean take(String... phrases) {
        Optional<String> found = Arrays.stream(phrases).filter(this::at).findFirst();
        found.ifPresent(phrase -> at += phrase.split(" ", -1).length);
        return found.isPresent();
    }

    /** Passes everything up to and including the phrase. With none left, it passes everything. */
    boolean seek(String phrase) {
        while (!isEmpty()) {
            if (take(phrase)) {
                return true;
            }
            at++;
        }
        return false;
    }

    boolean contains(String... phrases) {
        return Arrays.stream(phrases)
                .anyMatch(phrase -> new SqlWords(words.subList(at, words.size()), schema).seek(phrase));
    }

    /** The next word; empty at the end. */
    String name() {
        return isEmpty() ? "" : words.get(at++).text();
    }

    TableName table() {
        String first = name();
        return take(".") ? new TableName(first, name()) : new TableName(schema, first);
    }

    /** Every table that the rest could be naming. */
    Set<TableName> mentions() {
        Set<TableName> tables = new HashSet<>();
        while (!isEmpty()) {
            tables.add(table());
        }
        return tables;
    }

    /** The rest in pieces, between the commas that no brackets enclose. A closing bracket that none opened ends it. */
    List<SqlWords> list() {
        List<SqlWords> pieces = new ArrayList<>();
        int start = at;
        for (int depth = 0; !isEmpty() && !(depth == 0 && at(")")); at++) {
            depth += at("(") ? 1 : at(")") ? -1 : 0;
            if (depth == 0 && at(",")) {
                pieces.add(new SqlWords(words.subList(start, at), schema));
                start = at + 1;
            }
        }
        pieces.add(new SqlWords(words.subList(start, at), schema));
        return pieces;
    }

    private static boolean isLetter(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '$' || character >= 0x80;
    }

    private static int past(String sql, String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }

    private static int pastQuote(String sql, int open, boolean escapes) {
        char quote = sql.charAt(open);
        int at = open + 1;
        while (at < sql.length()) {
            boolean doubled = sql.charAt(at) == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
            if (sql.charAt(at) == quote && !doubled) {
                return at + 1;
            }
            at += doubled || (escapes && sql.charAt(at) == '\\') ? 2 : 1;
        }
        return sql.length();
    }
}
