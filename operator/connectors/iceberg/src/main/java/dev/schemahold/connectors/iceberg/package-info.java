/** Apache Iceberg as a staged sink. */
@NullMarked
package dev.schemahold.connectors.iceberg;

import org.jspecify.annotations.NullMarked;
