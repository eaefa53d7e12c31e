package dev.schemahold.connectors.jdbc;

import java.lang.reflect.Field;

/** Reaches the byte streams inside a driver, which has no way to pass over a message that is larger than the heap. */
public final class DriverFields {
    private DriverFields() {}

    public static <T> T get(Class<?> declaring, String name, Object of, Class<T> type) {
        try {
            return type.cast(field(declaring, name).get(of));
        } catch (ReflectiveOperationException e) {
            throw missing(declaring, name, e);
        }
    }

    public static void set(Class<?> declaring, String name, Object of, Object value) {
        try {
            field(declaring, name).set(of, value);
        } catch (ReflectiveOperationException e) {
            throw missing(declaring, name, e);
        }
    }

    private static Field field(Class<?> declaring, String name) throws NoSuchFieldException {
        Field field = declaring.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static LinkageError missing(Class<?> declaring, String name, ReflectiveOperationException cause) {
        return new LinkageError("This version of the driver has no " + declaring.getSimpleName() + "." + name, cause);
    }
}
