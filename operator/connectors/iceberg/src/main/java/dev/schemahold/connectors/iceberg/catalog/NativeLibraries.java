package dev.schemahold.connectors.iceberg.catalog;

import com.github.luben.zstd.util.Native;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import org.sqlite.SQLiteJDBCLoader;

/** Loads the libraries that are unpacked into the temporary directory. Left to themselves they try once, and then fail for good. */
public final class NativeLibraries {

    private NativeLibraries() {}

    static void sqlite() {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw unloadable("SQLite", e);
        }
    }

    public static void zstd() {
        try {
            Native.load();
        } catch (LinkageError e) {
            throw unloadable("Zstandard", e);
        }
    }

    private static Failure unloadable(String library, Throwable cause) {
        return new Failure(
                Reason.UNREACHABLE,
                "Cannot load " + library + " from the temporary directory " + System.getProperty("java.io.tmpdir"),
                "Check that it has room and lets programs run",
                cause);
    }
}
