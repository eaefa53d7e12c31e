package dev.schemahold.engine.connect;

import dev.schemahold.engine.Limits;
import dev.schemahold.engine.Scheduler;
import java.time.Clock;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What an engine gives each of its flows.
 *
 * @param buffered the bytes that all log readers have read ahead
 * @param pages reads and writes parked rows beside the job that fits them
 */
public record Resources(
        Clock clock,
        Scheduler scheduler,
        Limits limits,
        Databases databases,
        AtomicLong buffered,
        ExecutorService pages) {}
