/** MySQL 8 and MariaDB 10.11, and later ones. A stream's schema is a database of the server. */
@NullMarked
package dev.schemahold.connectors.mysql;

import org.jspecify.annotations.NullMarked;
