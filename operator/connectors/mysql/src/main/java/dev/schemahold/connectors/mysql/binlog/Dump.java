package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Statement;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/**
 * The stream of a server's events. It runs over one of the driver's own connections, so the log is read under the same TLS
 * and login rules as everything else. An idle server sends heartbeats, so a read never waits long.
 */
public final class Dump implements AutoCloseable {
    private static final int COMMAND = 0x12;
    private static final int ERROR = 0xff;
    private static final int CHECKSUM_BYTES = 4;
    private static final int FORMAT_EVENT = 15;
    private static final int SILENCE_MILLIS = 120_000;
    private static final int UNREADABLE = 1236;

    /** That error is also given for troubles that pass, such as another reader with our id, and only its words tell them apart. */
    private static final Pattern UNREADABLE_FOR_GOOD = Pattern.compile(
            "truncated|bogus data|corrupt|checksum|crc check|magic|max_allowed_packet|event too|invalid event|could not find"
                    + "|could not open log|impossible position|file size|format_description|reading log event",
            Pattern.CASE_INSENSITIVE);

    /** A flow may stop reading for long, and the server would otherwise hang up on it. */
    private static final String SETTINGS =
            "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE', @mariadb_slave_capability = 4,"
                    + " @master_heartbeat_period = 100000000, @source_heartbeat_period = 100000000, net_write_timeout = 86400";

    private final MySqlSession session;
    private final Packets packets;
    private boolean checksummed;
    private @Nullable Payload payload;

    /** Takes over the session. The server ends any other stream that has the same replica id. */
    public Dump(MySqlSession session, int replicaId, Place from) {
        this.session = session;
        session.spoil();
        try {
            session.execute(SETTINGS);
            packets = session.call(driver -> {
                driver.getClient().setSocketTimeout(SILENCE_MILLIS);
                return new Packets(((Started) driver.getClient()
                                .execute(new Request(replicaId, from), false)
                                .get(0))
                        .reader());
            });
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    static Failure damaged(String how) {
        return new Failure(
                Reason.LOG_LOST,
                "The source's binary log is damaged: " + how,
                "Release the hold with resync, which loads the tables again");
    }

    /** The next event. Those of a compressed transaction come one by one. */
    public Event next() {
        try {
            return payload != null ? unpack(payload) : receive();
        } catch (IOException e) {
            throw new Failure(Reason.UNREACHABLE, "The connection for the source's binary log ended", Problem.RETRIED);
        }
    }

    /** Passes over the next event that has a place, with all of its transaction if that is compressed, and gives it. */
    public Event skip() {
        Event event = next();
        while (event.end() == 0 || event.type() == Event.Type.HEARTBEAT) {
            event = next();
        }
        dropPayload();
        return event;
    }

    private Event receive() throws IOException {
        Packets.Packet received = packets.next();
        ByteBuffer in = received.bytes();
        int length = in.limit();
        int status = length == 0 ? -1 : Bytes.one(in);
        if (status == ERROR) {
            throw refusal(in);
        }
        if (status != 0) {
            throw new IOException("The server ended the stream");
        }
        Bytes.within(Event.HEADER_BYTES, in.remaining());
        // A format event always has room for a checksum, and says whether the events after it have one.
        if (in.get(1 + Integer.BYTES) == FORMAT_EVENT) {
            checksummed = in.get(length - CHECKSUM_BYTES - 1) == 1;
        } else if (checksummed && !received.cut()) {
            int expected = in.getInt(length - CHECKSUM_BYTES);
            in.limit(length - CHECKSUM_BYTES);
            CRC32 sum = new CRC32();
            sum.update(in.duplicate());
            if ((int) sum.getValue() != expected) {
                throw damaged("an event fails its checksum");
            }
        }
        Event event = Event.of(in, received.cut());
        if (event.type() != Event.Type.PAYLOAD) {
            return event;
        }
        payload = new Payload(event);
        return unpack(payload);
    }

    private Event unpack(Payload events) throws IOException {
        Event inner = events.next();
        if (inner == null) {
            dropPayload();
            return receive();
        }
        return inner;
    }

    /** These errors name files and places, and never a value. */
    private static Failure refusal(ByteBuffer in) {
        int code = Short.toUnsignedInt(in.getShort());
        String said = Bytes.text(in, in.remaining()).replaceFirst("^#.{5}", "");
        if (code == UNREADABLE && UNREADABLE_FOR_GOOD.matcher(said).find()) {
            return Losses.log("the server cannot read it: " + said.replaceFirst("\\.$", ""));
        }
        return code == 1227 || code == 1045
                ? new Failure(
                        Reason.PERMISSION_DENIED,
                        "The source refused its binary log: " + said,
                        "Grant REPLICATION SLAVE on *.*")
                : new Failure(
                        Reason.UNREACHABLE,
                        "The source stopped sending its binary log: " + said + " (error " + code + ")",
                        Problem.RETRIED);
    }

    @Override
    public void close() {
        session.close();
        dropPayload();
    }

    private void dropPayload() {
        if (payload != null) {
            payload.close();
            payload = null;
        }
    }

    private record Started(Reader reader) implements Completion {}

    /** The driver would read one answer and stop, so it is asked for its reader instead. */
    private record Request(int replicaId, Place from) implements ClientMessage {
        @Override
        public int encode(Writer out, Context context) throws IOException {
            out.initPacket();
            out.writeByte(COMMAND);
            out.writeInt((int) from.offset());
            out.writeShort((short) 0);
            out.writeInt(replicaId);
            out.writeString(from.file());
            out.flush();
            return 1;
        }

        @Override
        public Completion readPacket(
                Statement statement,
                int fetchSize,
                long maxRows,
                int concurrency,
                int resultType,
                boolean closeOnCompletion,
                Reader reader,
                Writer writer,
                Context context,
                ExceptionFactory exceptions,
                ClosableLock lock,
                boolean trace,
                ClientMessage message,
                Consumer<String> redirect) {
            return new Started(reader);
        }
    }
}
