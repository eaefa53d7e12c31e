package dev.schemahold.controller.watch;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import dev.schemahold.api.resolve.Unresolved;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Watches each Secret that is in use by its name, so that no other is ever read or cached. */
public final class SecretWatches implements AutoCloseable {

    private record Key(String namespace, String name) {}

    private final KubernetesClient client;
    private final Map<Key, Watch> watches = new HashMap<>();

    public SecretWatches(KubernetesClient client) {
        this.client = client;
    }

    /** Begins one pass over the references of the resource with this uid. */
    public Reader reader(String uid, Runnable onChange) {
        return new Reader(uid, onChange);
    }

    public void forget(String uid) {
        keepOnly(uid, Set.of());
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(watch -> watch.informer.stop());
        watches.clear();
    }

    private synchronized Watch join(Key key, String uid, Runnable onChange) {
        Watch watch = watches.computeIfAbsent(key, Watch::new);
        watch.users.put(uid, onChange);
        return watch;
    }

    private synchronized void abandon(Key key, Watch watch) {
        watches.remove(key, watch);
        watch.informer.stop();
    }

    private synchronized void keepOnly(String uid, Set<Key> used) {
        Map.copyOf(watches).forEach((key, watch) -> {
            if (!used.contains(key) && watch.users.remove(uid) != null && watch.users.isEmpty()) {
                abandon(key, watch);
            }
        });
    }

    /** Closing it ends the watches that the resource no longer needs. */
    public final class Reader implements AutoCloseable {
        private final String uid;
        private final Runnable onChange;
        private final Set<Key> used = new HashSet<>();

        private Reader(String uid, Runnable onChange) {
            this.uid = uid;
            this.onChange = onChange;
        }

        public Optional<Secret> secret(String namespace, String name) {
            var key = new Key(namespace, name);
            used.add(key);
            Watch watch = join(key, uid, onChange);
            try {
                watch.started.join();
            } catch (CompletionException e) {
                abandon(key, watch);
                if (e.getCause() instanceof KubernetesClientException refusal && refusal.getCode() == HTTP_FORBIDDEN) {
                    throw new Unresolved(
                            "SecretForbidden",
                            "The operator may not read Secret " + name,
                            "Let its service account list and watch it");
                }
                throw e;
            }
            return watch.informer.getStore().list().stream().findFirst();
        }

        @Override
        public void close() {
            keepOnly(uid, used);
        }
    }

    private final class Watch implements ResourceEventHandler<Secret> {
        private final Map<String, Runnable> users = new ConcurrentHashMap<>();
        private final SharedIndexInformer<Secret> informer;
        private final CompletableFuture<Void> started;

        Watch(Key key) {
            informer = client.secrets()
                    .inNamespace(key.namespace())
                    .withName(key.name())
                    .runnableInformer(0);
            informer.addEventHandler(this).exceptionHandler((running, error) -> running);
            started = informer.start().toCompletableFuture().copy().orTimeout(30, TimeUnit.SECONDS);
        }

        @Override
        public void onAdd(Secret secret) {
            users.values().forEach(Runnable::run);
        }

        @Override
        public void onUpdate(Secret old, Secret secret) {
            onAdd(secret);
        }

        @Override
        public void onDelete(Secret secret, boolean stateUnknown) {
            onAdd(secret);
        }
    }
}
