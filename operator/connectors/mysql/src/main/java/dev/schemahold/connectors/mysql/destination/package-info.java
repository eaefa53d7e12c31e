/** MySQL and MariaDB as a destination. */
@NullMarked
package dev.schemahold.connectors.mysql.destination;

import org.jspecify.annotations.NullMarked;
