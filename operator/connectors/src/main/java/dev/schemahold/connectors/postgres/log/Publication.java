package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.connector.ChangeLog;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a publication in line with the tables that a flow follows. Each changes alone, so that one that is locked stops no other. */
final class Publication {
    private static final Logger LOG = LoggerFactory.getLogger(Publication.class);

    /**
     * Before these releases, a transaction that wrote a table both before and after it was published could hide the table's
     * later changes. There the table is published between its writers.
     */
    private static final Map<Integer, Integer> FIRST_SOUND_RELEASE = Map.of(14, 18, 15, 13, 16, 9, 17, 5);

    private final Session session;
    private final String name;
    private final long oid;

    Publication(Session session, String name, long oid) {
        this.session = session;
        this.name = name;
        this.oid = oid;
    }

    Map<String, Problem> refusals(List<ChangeLog.Followed> tables) {
        Map<String, ChangeLog.Followed> wanted = byId(tables);
        return refusals(wanted, Candidate.read(session, oid, wanted.keySet(), true));
    }

    private static Map<String, ChangeLog.Followed> byId(List<ChangeLog.Followed> tables) {
        Map<String, ChangeLog.Followed> byId = new LinkedHashMap<>();
        tables.forEach(table -> byId.put(table.table().id(), table));
        return byId;
    }

    private Map<String, Problem> refusals(Map<String, ChangeLog.Followed> wanted, Map<String, Candidate> candidates) {
        Map<String, Problem> refused = new HashMap<>();
        wanted.forEach((id, table) -> {
            Problem problem = problem(candidates.get(id), table, wanted.keySet());
            if (problem != null) {
                refused.put(id, problem);
            }
        });
        return refused;
    }

    ChangeLog.Following follow(List<ChangeLog.Followed> tables) {
        Map<String, ChangeLog.Followed> wanted = byId(tables);
        Map<String, Candidate> candidates = Candidate.read(session, oid, wanted.keySet(), true);
        Map<String, Problem> refused = refusals(wanted, candidates);
        candidates.forEach((id, candidate) -> {
            if (candidate.published() && (candidate.filtered() || refused.containsKey(id) || !wanted.containsKey(id))) {
                Problem stuck = attempt(candidate.name(), Blockers.Wish.PUBLISH, () -> alter("DROP", candidate.name()));
                if (stuck != null) {
                    LOG.warn(
                            "Could not take {} out of the publication {}: {}", candidate.name(), name, stuck.message());
                }
            }
        });
        Set<String> added = new HashSet<>();
        wanted.forEach((id, table) -> {
            Candidate candidate = candidates.get(id);
            if (candidate != null && !refused.containsKey(id) && (!candidate.published() || candidate.filtered())) {
                Problem problem = add(candidate.name(), table, wanted.keySet());
                if (problem == null) {
                    added.add(id);
                } else {
                    refused.put(id, problem);
                }
            }
        });
        return new ChangeLog.Following(Set.copyOf(added), Map.copyOf(refused));
    }

    private @Nullable Problem add(TableName table, ChangeLog.Followed followed, Set<String> all) {
        boolean sound = session.minorVersion() >= FIRST_SOUND_RELEASE.getOrDefault(session.majorVersion(), 0);
        return attempt(table, sound ? Blockers.Wish.PUBLISH : Blockers.Wish.ALTER, () -> {
            if (!sound) {
                session.execute("SET LOCAL lock_timeout = '500ms'; LOCK TABLE " + Sql.quote(table) + " IN SHARE MODE");
            }
            alter("ADD", table);
            // Only now is the table locked against a change of its name or its key.
            String id = followed.table().id();
            Candidate locked = Candidate.read(session, oid, List.of(id), false).get(id);
            Problem problem = problem(locked, followed, all);
            if (problem != null) {
                throw new Failure(problem);
            }
            if (locked == null || !locked.published()) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        table + " was renamed while it was being published. It will be tried again");
            }
        });
    }

    private @Nullable Problem problem(@Nullable Candidate candidate, ChangeLog.Followed followed, Set<String> all) {
        return candidate == null
                ? new Problem(
                        Reason.TABLE_MISSING,
                        followed.table().name() + " is no longer at the source. Restore it, or remove its stream")
                : new Eligibility(candidate, followed, session.majorVersion()).problem(all);
    }

    private void alter(String verb, TableName table) {
        session.execute("ALTER PUBLICATION " + Sql.quote(name) + " " + verb + " TABLE ONLY " + Sql.quote(table));
    }

    /** Autovacuum gives way after a second, so the wait for a lock is longer than that. */
    private @Nullable Problem attempt(TableName table, Blockers.Wish wish, Runnable change) {
        try {
            session.execute("BEGIN; SET LOCAL lock_timeout = '2s'");
            change.run();
            session.commit();
            return null;
        } catch (Failure e) {
            if (e.reason() == Reason.UNREACHABLE) {
                throw e;
            }
            session.execute("ROLLBACK");
            return Blockers.onTable(session, e, table, wish).problem();
        }
    }
}
