package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a publication in line with the tables that a flow follows. One that is locked stops no other. */
final class Publication {
    private static final Logger LOG = LoggerFactory.getLogger(Publication.class);

    /** Our writes at a source wait for no standby. They would keep their locks meanwhile. */
    static final String BEGIN = "BEGIN; SET LOCAL synchronous_commit = local";

    /** Every reader of the database's log must take in each change of a publication, so tables are first tried in groups. */
    private static final int AT_ONCE = 50;

    private final Session session;
    private final String name;
    private final long oid;

    Publication(Session session, String name, long oid) {
        this.session = session;
        this.name = name;
        this.oid = oid;
    }

    static void write(Session session, String sql) {
        session.execute(BEGIN + "; " + sql + "; COMMIT");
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
        List<Addition> missing = new ArrayList<>();
        wanted.forEach((id, table) -> {
            Candidate candidate = candidates.get(id);
            if (candidate != null && !refused.containsKey(id) && (!candidate.published() || candidate.filtered())) {
                missing.add(new Addition(id, candidate.name(), table));
            }
        });
        for (int from = 0; from < missing.size(); from += AT_ONCE) {
            List<Addition> some = missing.subList(from, Math.min(missing.size(), from + AT_ONCE));
            if (some.size() == 1 || !isSound() || add(some, wanted.keySet()) != null) {
                some.forEach(one -> Optional.ofNullable(add(List.of(one), wanted.keySet()))
                        .ifPresent(problem -> refused.put(one.id(), problem)));
            }
        }
        return new ChangeLog.Following(
                missing.stream()
                        .map(Addition::id)
                        .filter(id -> !refused.containsKey(id))
                        .collect(Collectors.toSet()),
                Map.copyOf(refused));
    }

    /** Takes a table out, if the condition holds once the table is locked. */
    void withdrawIf(String id, BooleanSupplier condition) {
        Candidate candidate = Candidate.read(session, oid, List.of(id), false).get(id);
        if (candidate == null) {
            return;
        }
        Problem left = attempt(candidate.name(), Blockers.Wish.PUBLISH, () -> {
            alter("DROP", candidate.name());
            if (!condition.getAsBoolean()) {
                throw new Failure(Reason.LOCK_TIMEOUT, "the publication changed meanwhile", Problem.RETRIED);
            }
        });
        if (left == null) {
            LOG.warn(
                    "Took {} out of the publication {}, since its updates would fail. Its changes are not replicated meanwhile. See schemahold status for the statement to run",
                    candidate.name(),
                    name);
        } else {
            LOG.debug("Left {} in the publication {}: {}", candidate.name(), name, left.message());
        }
    }

    private record Addition(String id, TableName name, ChangeLog.Followed followed) {}

    /** Where it is not, a table is published between its writers. */
    private boolean isSound() {
        return MinorRelease.of(session).publishesBesideWriters();
    }

    /** Adds all or none. Only a single table's problem is sure to name the right one. */
    private @Nullable Problem add(List<Addition> tables, Set<String> all) {
        return attempt(tables.get(0).name(), isSound() ? Blockers.Wish.PUBLISH : Blockers.Wish.ALTER, () -> {
            for (Addition table : tables) {
                if (!isSound()) {
                    session.execute("SET LOCAL lock_timeout = '500ms'; LOCK TABLE " + Sql.quote(table.name())
                            + " IN SHARE MODE");
                }
                alter("ADD", table.name());
            }
            // Only now are they locked against a change of name or key.
            Map<String, Candidate> now = Candidate.read(
                    session, oid, tables.stream().map(Addition::id).toList(), false);
            for (Addition table : tables) {
                Candidate locked = now.get(table.id());
                Problem problem = problem(locked, table.followed(), all);
                if (problem != null) {
                    throw new Failure(problem);
                }
                if (locked == null || !locked.published()) {
                    throw new Failure(
                            Reason.LOCK_TIMEOUT,
                            table.name() + " was renamed while it was being published",
                            Problem.RETRIED);
                }
            }
        });
    }

    private @Nullable Problem problem(@Nullable Candidate candidate, ChangeLog.Followed followed, Set<String> all) {
        Problem problem = Eligibility.problem(session, candidate, followed, all);
        if (problem != null || candidate == null || candidate.published() || candidate.owned()) {
            return problem;
        }
        String role = Sql.quote(candidate.role());
        return new Problem(
                Reason.PERMISSION_DENIED,
                "Only the owner of " + candidate.name() + " may publish it",
                "Name a publication that has it in the URL, as publication=NAME. Or make " + role
                        + " a member of the role that owns it, or run: ALTER TABLE " + Sql.quote(candidate.name())
                        + " OWNER TO " + role);
    }

    private void alter(String verb, TableName table) {
        session.execute("ALTER PUBLICATION " + Sql.quote(name) + " " + verb + " TABLE ONLY " + Sql.quote(table));
    }

    /** Autovacuum gives way after a second, so the wait for a lock is longer than that. */
    private @Nullable Problem attempt(TableName table, Blockers.Wish wish, Runnable change) {
        try {
            session.execute(BEGIN + "; SET LOCAL lock_timeout = '2s'");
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
