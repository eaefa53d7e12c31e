package dev.schemahold.fuzz;

import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/**
 * The methods that Jazzer calls. Jazzer reads every class on its class path when it starts, which for all connectors takes a minute
 * and more than the heap. So the target, which the one argument names, gets a class loader of its own.
 */
public final class JazzerEntry {
    static final String CLASS_PATH = "fuzz.classPath";

    private static MethodHandle accepts;

    private JazzerEntry() {}

    public static void fuzzerInitialize(String[] arguments) throws MalformedURLException, ReflectiveOperationException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty(CLASS_PATH).split(File.pathSeparator, -1)) {
            urls.add(new File(entry).toURI().toURL());
        }
        ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        Object target = loader.loadClass(JazzerEntry.class.getName())
                .getMethod("target", String.class)
                .invoke(null, arguments[0]);
        accepts = MethodHandles.publicLookup()
                .findVirtual(
                        loader.loadClass(FuzzTarget.class.getName()),
                        "accepts",
                        MethodType.methodType(boolean.class, byte[].class))
                .bindTo(target);
    }

    /** Called in the target's class loader. */
    public static FuzzTarget target(String name) {
        return Targets.ALL.get(name).get();
    }

    public static void fuzzerTestOneInput(byte[] input) throws Throwable {
        accepts.invoke(input.clone());
    }
}
