package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;

/** Keeps the errors that the engine logs. It survives an exception of its own, which a run must not pass over. */
public final class Logged extends AppenderBase<ILoggingEvent> {
    private static final ThreadLocal<String> FIRST = new ThreadLocal<>();

    @Override
    protected void append(ILoggingEvent event) {
        if (FIRST.get() == null) {
            FIRST.set(event.getFormattedMessage() + "\n"
                    + ThrowableProxyUtil.asString(event.getThrowableProxy())
                            .lines()
                            .limit(12)
                            .collect(joining("\n")));
        }
    }

    static void requireNoError() {
        Violation.unless(FIRST.get() == null, () -> "the engine logged an error: " + FIRST.get());
    }

    static void clear() {
        FIRST.remove();
    }
}
