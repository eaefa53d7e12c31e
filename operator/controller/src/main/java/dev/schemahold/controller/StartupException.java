package dev.schemahold.controller;

import dev.schemahold.core.Message;

/** Why the operator cannot start, with the next step. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StartupException(String happened, String next, Throwable cause) {
        super(new Message(happened, "It runs no Pipeline until this is fixed", next).toString(), cause);
    }
}
