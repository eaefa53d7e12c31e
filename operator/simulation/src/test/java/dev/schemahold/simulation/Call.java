package dev.schemahold.simulation;

import dev.schemahold.core.Failure;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.sink.SinkTransaction;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A call from the engine through the SPI, which has not been made yet. */
record Call(Object target, Method method, Object[] arguments) {
    private static final String SPI = Connector.class.getPackageName();

    /** Those that ask no server, or that may not fail. */
    private static final Set<String> LOCAL = Set.of(
            "type",
            "source",
            "sink",
            "stateStore",
            "log",
            "dialect",
            "compare",
            "visibleIn",
            "checksOnlyShapes",
            "knowsColumnsByName",
            "isPartitioned",
            "shape",
            "position",
            "sourceHistory",
            "longestValue",
            "expectChanges",
            "heldValues",
            "spool",
            "isHeld",
            "hurry",
            "connectAhead",
            "close");

    String name() {
        return method.getName();
    }

    @Override
    public String toString() {
        return method.getDeclaringClass().getSimpleName() + "." + name();
    }

    /** The engine would turn a broken contract into a report and try again, so that is made an error here. */
    Object make() {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Failure failure) {
                throw failure;
            } else if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new AssertionError(this + " threw " + e.getCause(), e.getCause());
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** Has the handler make each call that reaches a server, also through the SPI's objects that this one gives out. */
    static <T> T intercept(Class<T> type, Object target, Function<Call, Object> handler) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Call call = new Call(target, method, arguments);
                    boolean local = LOCAL.contains(call.name()) || method.getDeclaringClass() == Object.class;
                    Object result = local ? call.make() : handler.apply(call);
                    if (result instanceof Optional<?> optional && optional.orElse(null) instanceof SinkTransaction tx) {
                        return Optional.of(intercept(SinkTransaction.class, tx, handler));
                    }
                    Class<?> returned = method.getReturnType();
                    boolean ours = result != null
                            && returned.isInterface()
                            && !returned.isSealed()
                            && returned.getPackageName().startsWith(SPI);
                    return ours ? intercept(returned, result, handler) : result;
                }));
    }
}
