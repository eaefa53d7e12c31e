/** Iceberg's types, and the values that they take. */
@NullMarked
package dev.schemahold.connectors.iceberg.type;

import org.jspecify.annotations.NullMarked;
