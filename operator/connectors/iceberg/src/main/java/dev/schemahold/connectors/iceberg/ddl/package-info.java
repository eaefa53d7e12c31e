/** Migrations as they are planned and shown. */
@NullMarked
package dev.schemahold.connectors.iceberg.ddl;

import org.jspecify.annotations.NullMarked;
