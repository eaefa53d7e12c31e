package dev.schemahold.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics}. Liveness depends on no server: a restart mends none. */
final class Probes implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(4);

    Probes(InetSocketAddress address, BooleanSupplier ready, Supplier<String> metrics) {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new StartupException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + " (" + e.getMessage()
                            + ")",
                    "Choose another --http-address",
                    e);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            switch (exchange.getRequestURI().getPath()) {
                case "/healthz" -> reply(exchange, 200, "ok\n");
                case "/readyz" -> {
                    boolean now = ready.getAsBoolean();
                    reply(exchange, now ? 200 : 503, now ? "ok\n" : "starting or stopping\n");
                }
                case "/metrics" -> reply(exchange, 200, metrics.get());
                default -> reply(exchange, 404, "Try /healthz, /readyz or /metrics\n");
            }
        });
        server.start();
    }

    private static void reply(HttpExchange exchange, int code, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(code, head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
