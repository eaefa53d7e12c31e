package dev.schemahold.controller.view;

import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Spelling;
import dev.schemahold.engine.connect.Connectors;
import java.util.Locale;
import java.util.stream.Stream;

/** Compares a type as a person wrote it with one that a hold shows, which may be the source's or the destination's. */
final class TypeSpellings {
    private static final String NOT_NULL = "(?i)\\s+not\\s+null$";

    private TypeSpellings() {}

    static boolean spells(String written, String shown) {
        String wanted = written.strip().replaceFirst(NOT_NULL, "");
        String actual = shown.replaceFirst(NOT_NULL, "");
        if (!wanted.equals(written.strip()) && actual.equals(shown)) {
            return false;
        }
        return plain(wanted).equals(plain(actual))
                || Stream.of(ConnectionSpec.Type.values()).anyMatch(type -> reads(type, wanted, actual));
    }

    /** Case and spaces count only in quotes, which are around names and labels. */
    private static String plain(String type) {
        return type.contains("'") || type.contains("\"")
                ? type
                : type.toLowerCase(Locale.ROOT).replaceAll("\\s*([(,)])\\s*", "$1");
    }

    /** A hold shows a database's own spelling, so a name that means another type in another database does not match by mistake. */
    private static boolean reads(ConnectionSpec.Type database, String written, String shown) {
        try {
            return Connectors.of(Spelling.lowerCamel(database))
                    .dialect()
                    .parse(written)
                    .sql()
                    .equals(shown);
        } catch (Failure notItsType) {
            return false;
        }
    }
}
