/** A table's files: reading, writing, compacting and removing them. */
@NullMarked
package dev.schemahold.connectors.iceberg.files;

import org.jspecify.annotations.NullMarked;
