package dev.schemahold.bench;

import dev.schemahold.testkit.sandbox.Database;

/** Checks of a result, without which a figure means nothing. */
final class Require {
    private Require() {}

    /** Fails unless each copy has the rows of the source. */
    static void sameRows(String table, Database source, Database... copies) {
        String checksum = "SELECT count(*), sum(hashtextextended(t::text, 0)) FROM " + table + " t";
        var expected = source.query(checksum);
        for (Database copy : copies) {
            equal(expected, copy.query(checksum), table);
        }
    }

    static void equal(Object expected, Object found, String what) {
        if (!expected.equals(found)) {
            throw new IllegalStateException(what + " should be " + expected + ", but is " + found);
        }
    }
}
