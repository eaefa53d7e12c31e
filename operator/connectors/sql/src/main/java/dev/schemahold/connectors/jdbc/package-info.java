/** What the connectors that speak JDBC share. */
@NullMarked
package dev.schemahold.connectors.jdbc;

import org.jspecify.annotations.NullMarked;
