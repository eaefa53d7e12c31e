package dev.schemahold.spi;

import dev.schemahold.core.Problem;
import java.util.List;

/**
 * What a server says about itself.
 *
 * @param version the product and its version
 * @param logProblems why its log could not be followed, each with the statement that mends it
 */
public record ServerReport(String version, List<Problem> logProblems) {}
