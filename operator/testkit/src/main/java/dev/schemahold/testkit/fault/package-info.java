/** What goes wrong around a flow, on servers that a test has to itself. */
@NullMarked
package dev.schemahold.testkit.fault;

import org.jspecify.annotations.NullMarked;
