package dev.schemahold.testkit.fault;

import dev.schemahold.testkit.model.MySqlVocabulary;
import dev.schemahold.testkit.model.PostgresVocabulary;
import dev.schemahold.testkit.model.Vocabulary;
import dev.schemahold.testkit.sandbox.MySqlServer;

/** The databases that can be at either end. */
public enum Product {
    POSTGRESQL,
    MYSQL,
    MARIADB;

    public boolean available() {
        return this != MARIADB || MySqlServer.Flavour.MARIADB.available();
    }

    public Vocabulary vocabulary() {
        return this == POSTGRESQL ? new PostgresVocabulary() : new MySqlVocabulary();
    }
}
