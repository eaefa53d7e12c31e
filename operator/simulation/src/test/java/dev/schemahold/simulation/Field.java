package dev.schemahold.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.settings.Mask;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A source column other than the key and the cursor, through its whole life. */
final class Field {
    final int id;

    /** Every name that it has had, and those of any column that took one of them. Columns in the sink begin with one. */
    final Set<String> names;

    boolean sharesNames;

    /** Whether it has had values that came with no row event. */
    boolean rewritten;

    /** The name under which the stream masks or excludes it; null when it does not. */
    String hiddenAs;

    /** Null when it is excluded, or not hidden. */
    Mask mask;

    /** Whether the flow has seen it under the name that hides it, so that the name may go. */
    boolean pinned;

    boolean everHidden;

    /** Whether the state store went back to a time before it, so that the flow takes its column for a user's own. */
    boolean forgotten;

    /** Whether the flow holds it as one that may have another's hidden values. */
    boolean suspected;

    Field(int id, Set<String> names) {
        this.id = id;
        this.names = names;
    }

    boolean hidden() {
        return hiddenAs != null;
    }

    boolean mayBeNamed(String sinkColumn) {
        return names.contains(sinkColumn.split("_", 2)[0]);
    }

    /** What the sink is to have for a value of it. */
    String delivered(String value) {
        if (value == null || mask == null) {
            return value;
        } else if (mask.kind() == Mask.Kind.REDACT) {
            return "[redacted]";
        }
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(mask.key().getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
