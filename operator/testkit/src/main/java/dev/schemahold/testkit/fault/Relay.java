package dev.schemahold.testkit.fault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.schemahold.testkit.sandbox.Loopback;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A port on loopback that passes connections on to one of the sandbox's servers, and can cut or stall them. */
public final class Relay implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final int target;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Tripwire tripwire;
    private boolean stalled;

    public Relay(int target) {
        this(Loopback.freePort(), target);
    }

    /** For a server that tells its clients which port to use. */
    public Relay(int port, int target) {
        this.target = target;
        try {
            listener = new ServerSocket(port, 0, InetAddress.getAllByName(Loopback.ADDRESS)[0]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Shows the wire all that clients send from now on. */
    public void watch(Tripwire wire) {
        tripwire = wire;
    }

    /** Closes every connection at both ends. What was on its way is lost. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Closes the clients' ends alone. The server keeps its sessions, and their locks, until the result is run. */
    public Runnable abandon() {
        List<Link> left = List.copyOf(links);
        left.forEach(link -> link.abandoned = true);
        left.forEach(link -> quietly(link.client));
        return () -> left.forEach(Link::close);
    }

    /** While it is stalled nothing passes, and nobody is told. */
    public synchronized void stall(boolean now) {
        stalled = now;
        notifyAll();
    }

    private synchronized void awaitPassage() throws InterruptedException {
        while (stalled) {
            wait();
        }
    }

    private void accept() {
        while (!listener.isClosed()) {
            Socket client;
            try {
                client = listener.accept();
            } catch (IOException e) {
                return;
            }
            try {
                Link link = new Link(client, new Socket(listener.getInetAddress(), target));
                links.add(link);
                background(() -> link.pump(link.client, link.server));
                background(() -> link.pump(link.server, link.client));
            } catch (IOException e) {
                quietly(client);
            }
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "relay");
        thread.setDaemon(true);
        thread.start();
    }

    private static void quietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // It is closed all the same.
        }
    }

    @Override
    public void close() {
        quietly(listener);
        cut();
        stall(false);
    }

    private final class Link {
        private final Socket client;
        private final Socket server;
        private volatile @Nullable Tripwire awaitingAnswer;
        private volatile boolean abandoned;

        Link(Socket client, Socket server) throws IOException {
            this.client = client;
            this.server = server;
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
        }

        void pump(Socket from, Socket to) {
            byte[] bytes = new byte[BUFFER_BYTES];
            try {
                InputStream in = from.getInputStream();
                for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                    Tripwire wire = from.equals(client) ? tripwire : null;
                    boolean trips = wire != null && wire.isTrippedBy(new String(bytes, 0, count, ISO_8859_1));
                    Tripwire.Timing timing = wire != null && trips ? wire.timing() : null;
                    if (timing == Tripwire.Timing.AFTER) {
                        awaitingAnswer = wire;
                    }
                    fire(from.equals(server) ? awaitingAnswer : timing == Tripwire.Timing.BEFORE ? wire : null);
                    awaitPassage();
                    to.getOutputStream().write(bytes, 0, count);
                    fire(timing == Tripwire.Timing.DURING ? wire : null);
                }
                awaitPassage();
            } catch (IOException | InterruptedException e) {
                // One end has gone.
            }
            if (!abandoned) {
                close();
            }
        }

        private void fire(@Nullable Tripwire wire) {
            if (wire != null) {
                awaitingAnswer = null;
                wire.fire();
            }
        }

        void close() {
            links.remove(this);
            quietly(client);
            quietly(server);
        }
    }
}
