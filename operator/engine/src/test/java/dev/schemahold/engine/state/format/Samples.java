package dev.schemahold.engine.state.format;

import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.state.ParkedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up records by reflection, so that they have a value in every component, whether or not a form knows of it. */
final class Samples {
    private final Random random;

    Samples(long seed) {
        random = new Random(seed);
    }

    <T> T of(Class<T> type) {
        return type.cast(any(type));
    }

    private Object any(Type type) {
        if (type instanceof ParameterizedType generic && generic.getActualTypeArguments()[0] == ParkedType.class) {
            // A parked type's name is that of the type which it stands for.
            DataType named = of(DataType.class);
            return Map.of(random.nextBoolean() ? ParkedType.ofSink(named) : ParkedType.ofSource(named), named);
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            List<Object> elements = Stream.generate(() -> any(arguments[0]))
                    .limit(random.nextInt(3))
                    .toList();
            if (generic.getRawType() == Map.class) {
                Map<Object, Object> map = new LinkedHashMap<>();
                elements.forEach(key -> map.put(key, any(arguments[1])));
                return map;
            }
            return generic.getRawType() == Set.class ? new LinkedHashSet<>(elements) : elements;
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isEnum()) {
            return oneOf(plain.getEnumConstants());
        } else if (plain.isSealed()) {
            return any(oneOf(plain.getPermittedSubclasses()));
        } else if (plain.isRecord()) {
            return record(plain);
        }
        return switch (plain.getSimpleName()) {
            case "String" -> oneOf(new String[] {"a", "b", "c", "é\"", "\0😀"}) + random.nextInt(100);
            case "boolean", "Boolean" -> random.nextBoolean();
            case "int", "Integer" -> random.nextInt(200) - 1;
            case "long", "Long" -> random.nextLong() >> random.nextInt(64);
            case "BigInteger" -> new BigInteger(70, random);
            case "Instant" -> Instant.ofEpochSecond(random.nextInt(2_000_000_000), random.nextInt(3) * 1_001_000L);
            default -> throw new AssertionError("No sample of " + plain);
        };
    }

    private Object record(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Object[] values = Stream.of(components)
                .map(part -> part.getAnnotatedType().isAnnotationPresent(Nullable.class) && random.nextInt(4) == 0
                        ? null
                        : any(part.getGenericType()))
                .toArray();
        try {
            var constructor = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private <T> T oneOf(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
