package dev.schemahold.engine.connect;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Loads one connector from a directory of jars. Of the program's classes it sees only those through which the two talk. */
final class ConnectorLoader extends URLClassLoader {
    private static final List<String> SHARED = List.of("dev.schemahold.core.", "dev.schemahold.spi.", "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    ConnectorLoader(Path directory) throws IOException {
        super(String.valueOf(directory.getFileName()), jars(directory), getPlatformClassLoader());
    }

    private static URL[] jars(Path directory) throws IOException {
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.jar")) {
            for (Path file : files) {
                jars.add(file.toUri().toURL());
            }
        }
        jars.sort(Comparator.comparing(URL::getPath));
        return jars.toArray(URL[]::new);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        for (String prefix : SHARED) {
            if (name.startsWith(prefix)) {
                return ConnectorLoader.class.getClassLoader().loadClass(name);
            }
        }
        return super.loadClass(name, resolve);
    }
}
