package dev.schemahold.fuzz;

/** Gives one parser any bytes. Whatever it throws is a finding. */
public interface FuzzTarget {
    /** Returns whether the parser took the input, and false if it refused it as it should. */
    boolean accepts(byte[] input) throws Exception;
}
