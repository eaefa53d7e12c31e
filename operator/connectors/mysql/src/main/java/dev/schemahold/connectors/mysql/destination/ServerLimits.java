package dev.schemahold.connectors.mysql.destination;

import dev.schemahold.connectors.mysql.session.MySqlSession;

/**
 * The server's settings that decide what a session may write.
 *
 * @param packet its {@code max_allowed_packet}, which no statement and no value may pass
 * @param outdated whether a new session would have more
 * @param needsKeys whether it refuses a table with no primary key, or gives it one of its own
 */
record ServerLimits(long packet, boolean outdated, boolean needsKeys) {
    private static final String QUERY = """
            SELECT @@max_allowed_packet, @@global.max_allowed_packet > @@max_allowed_packet, 0
              /*!80013 OR @@sql_require_primary_key OR @@global.sql_require_primary_key */
              /*!80030 OR @@sql_generate_invisible_primary_key OR @@global.sql_generate_invisible_primary_key */
              /*M! OR @@global.innodb_force_primary_key */
            """;

    static ServerLimits of(MySqlSession session) {
        return session.one(QUERY, row -> new ServerLimits(row.getLong(1), row.getBoolean(2), row.getBoolean(3)));
    }
}
