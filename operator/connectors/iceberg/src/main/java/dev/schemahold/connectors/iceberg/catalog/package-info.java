/** Reaching a catalog and its storage. */
@NullMarked
package dev.schemahold.connectors.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
