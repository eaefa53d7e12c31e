package dev.schemahold.connectors.suite;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.S3Server;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.IcebergEnd;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Iceberg's own REST server, over its JDBC catalog and MinIO. It wants a token, gives out the bucket's key, and can be made to fail. */
final class RestCatalog implements AutoCloseable {
    static final String TOKEN = "dummy-token";

    private final Scratch scratch = Scratch.create("rest");
    private final S3Server s3 = Servers.minio();
    private final String warehouse = "s3://lake/" + UUID.randomUUID();
    private final JdbcCatalog backend = new JdbcCatalog();
    private final Server jetty = new Server();
    private final ServerConnector connector = new ServerConnector(jetty, 1, 1);
    private final AtomicReference<Interruption> interruption = new AtomicReference<>();
    private final AtomicBoolean losesReply = new AtomicBoolean();
    private final AtomicInteger commits = new AtomicInteger();
    private volatile int status;
    private volatile Map<String, String> overrides = Map.of();

    private record Interruption(Pattern request, Runnable work) {}

    RestCatalog() {
        Map<String, String> key = Map.of(
                "s3.access-key-id",
                S3Server.KEY.id(),
                "s3.secret-access-key",
                S3Server.KEY.secret(),
                "s3.endpoint",
                s3.url(),
                "s3.path-style-access",
                "true",
                "client.region",
                S3Server.REGION);
        Map<String, String> properties = new HashMap<>(key);
        properties.putAll(Map.of(
                "uri",
                "jdbc:sqlite:" + scratch.directory().resolve("catalog.db"),
                "warehouse",
                warehouse,
                "io-impl",
                S3FileIO.class.getName(),
                "http-client.type",
                "urlconnection",
                "clients",
                "1"));
        backend.initialize("backend", properties);
        RESTCatalogAdapter adapter = new RESTCatalogAdapter(backend) {
            @Override
            protected <T extends RESTResponse> T execute(
                    HTTPRequest request,
                    Class<T> type,
                    Consumer<ErrorResponse> errors,
                    Consumer<Map<String, String>> headers) {
                T response = super.execute(request, type, errors, headers);
                if (request.method() == HTTPRequest.HTTPMethod.POST && isOfShop(request.path())) {
                    commits.incrementAndGet();
                    if (losesReply.getAndSet(false)) {
                        errors.accept(ErrorResponse.builder()
                                .responseCode(504)
                                .withType("Timeout")
                                .withMessage("no reply")
                                .build());
                        throw new RESTException("The commit has happened, and its reply is an error");
                    }
                }
                if (response instanceof ConfigResponse config) {
                    return type.cast(ConfigResponse.builder()
                            .withEndpoints(config.endpoints())
                            .withOverrides(new HashMap<>(overrides))
                            .build());
                }
                boolean vends = request.headers().contains("X-Iceberg-Access-Delegation")
                        && response instanceof LoadTableResponse;
                return !vends
                        ? response
                        : type.cast(LoadTableResponse.builder()
                                .withTableMetadata(((LoadTableResponse) response).tableMetadata())
                                .addCredential(ImmutableCredential.builder()
                                        .prefix(warehouse)
                                        .config(key)
                                        .build())
                                .build());
            }
        };
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new RESTCatalogServlet(adapter)), "/*");
        context.addFilter(new FilterHolder(faults()), "/*", EnumSet.of(DispatcherType.REQUEST));
        connector.setHost(Loopback.ADDRESS);
        jetty.addConnector(connector);
        jetty.setHandler(context);
        try {
            jetty.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private Filter faults() {
        return (plain, response, chain) -> {
            HttpServletRequest request = (HttpServletRequest) plain;
            String bearer = String.valueOf(request.getHeader("Authorization"));
            // The server's token for a client is its id behind these words.
            boolean known = bearer.equals("Bearer " + TOKEN)
                    || bearer.startsWith("Bearer client-credentials-token:")
                    || request.getRequestURI().endsWith("/oauth/tokens");
            int code = known ? status : 401;
            if (code != 0) {
                ((HttpServletResponse) response).setStatus(code);
                response.getWriter()
                        .write("{\"error\": {\"message\": \"not now\", \"type\": \"Refused\", \"code\": " + code
                                + "}}");
                return;
            }
            Interruption next = interruption.get();
            if (next != null
                    && next.request()
                            .matcher(request.getMethod() + " " + request.getRequestURI())
                            .matches()
                    && interruption.compareAndSet(next, null)) {
                next.work().run();
            }
            chain.doFilter(request, response);
        };
    }

    private static boolean isOfShop(String path) {
        return path.contains("/shop/tables/");
    }

    String url() {
        return "http://" + Loopback.ADDRESS + ":" + connector.getLocalPort();
    }

    /** A Connection with a token and no key of its own. */
    IcebergEnd end() {
        IcebergEnd keyed = IcebergEnd.onS3(
                url(), Map.of("type", "rest", "uri", url(), "token", TOKEN), warehouse, s3, this::close);
        return keyed.reachedBy(new Endpoint("iceberg", url(), TOKEN, null, null));
    }

    /** Has every request answered with this status; zero ends that. */
    void answer(int code) {
        status = code;
    }

    void override(Map<String, String> configuration) {
        overrides = configuration;
    }

    /** Runs it once, when the next commit to a user's table has arrived and nothing has been done about it. */
    void beforeNextCommit(Runnable work) {
        beforeNext("POST .*/shop/tables/.*", work);
    }

    /** The same for the next request whose method and path match. */
    void beforeNext(String request, Runnable work) {
        interruption.set(new Interruption(Pattern.compile(request), work));
    }

    void loseNextReply() {
        losesReply.set(true);
    }

    /** How many commits to users' tables have succeeded. */
    int commits() {
        return commits.get();
    }

    @Override
    public void close() {
        try (scratch;
                backend) {
            jetty.stop();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
