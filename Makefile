MVN := mvn -B
PACKAGE := $(MVN) -q -Dquick -Dmaven.test.skip=true -am package
JAVA := "$${JAVA_HOME:+$$JAVA_HOME/bin/}java"

IMAGE ?= schemahold:0.1.0
BASE ?= eclipse-temurin:17-jre
ARCH ?= amd64
MINUTES ?= 30
RUNS ?= 3
VARIANTS := $(if $(BOTH),-Dcases.bothWays -Dcases.everyMode)
FAST_TESTS := **/core/*Test,**/core/**/*Test,**/spi/*Test,**/spi/**/*Test,**/engine/*Test,**/engine/**/*Test,**/simulation/*Test

SERVICES := operator/connectors/%/src/main/resources/META-INF/services
KNOWN_CONNECTORS := $(sort $(patsubst $(SERVICES),%,$(wildcard $(subst %,*,$(SERVICES)))))
UNKNOWN_CONNECTORS := $(filter-out $(KNOWN_CONNECTORS),$(CONNECTORS))

SOAK_SOURCES := singer kafka cassandra jdbc debezium
SOAK_singer := SingerSoakCheck -pl operator/suite
SOAK_kafka := KafkaSoakCheck -pl operator/connectors/kafka
SOAK_cassandra := CassandraSoakCheck -pl operator/connectors/cassandra
SOAK_jdbc := JdbcSoakCheck -pl operator/connectors/jdbc-source
SOAK_debezium := DebeziumSoakCheck -pl operator/connectors/embedded
OWN_MOUNTS = unshare --mount $(if $(filter 0,$(shell id -u)),,--map-current-user --keep-caps)

.DEFAULT_GOAL := help
.PHONY: help demo sandbox test test-slow test-fast soak fuzz crowd bench test-argocd test-spark test-warehouse test-source format dist image push crds messages clean need-java need-maven need-conda

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo sandbox: need-maven need-conda
	@echo "Building Schemahold..."
	@$(PACKAGE) -pl operator/e2e
	@exec $(JAVA) -XX:TieredStopAtLevel=1 -cp "operator/e2e/target/classes:$$(cat operator/e2e/target/classpath)" dev.schemahold.e2e.Demo $@
demo: ## Show a hold and its release on a real API server and PostgreSQL, then stop them
sandbox: ## Start the same servers and the operator, and leave them running until Ctrl-C

test: need-maven need-conda ## Run the linters and the tests, on real servers; BOTH=1 runs every variant of the cases
	$(MVN) --threads 2 $(VARIANTS) -DexcludedGroups=slow verify

test-slow: need-maven need-conda ## Run the tests that make test leaves out: Kafka, Cassandra, the cases on MariaDB and Redshift's stand-in, many tables and huge values
	$(MVN) --threads 2 $(VARIANTS) -Dquick -Dgroups=slow -pl operator/e2e -am verify

test-fast: need-maven ## Run the tests that need no server; SEED=7 replays one history of the simulation, SEEDS=2000 plays more
	$(MVN) -q -Dquick -pl operator/simulation -am test -Dsurefire.failIfNoSpecifiedTests=false \
	  $(if $(SEED)$(SEEDS),-Dtest=SimulationTest -Dsimulation.seeds=$(if $(SEED),$(SEED)-$(SEED),$(SEEDS)),-Dtest='$(FAST_TESTS)')

soak: need-maven need-conda ## Play random histories under faults for MINUTES, from SEED or a random one; SOURCE=kafka takes another source
	$(if $(SOURCE),$(if $(filter $(SOURCE),$(SOAK_SOURCES)),,$(error There is no soak from $(SOURCE). Choose among $(SOAK_SOURCES))))
	@$(OWN_MOUNTS) true 2>/dev/null || echo "No mount namespace can be made here, so no disk will be filled." >&2
	if $(OWN_MOUNTS) true 2>/dev/null; then set -- $(OWN_MOUNTS) $(MVN) -Dsandbox.ownDisks=true; else set -- $(MVN); fi; \
	"$$@" -Dquick -Dsurefire.failIfNoSpecifiedTests=false -Dsoak.minutes=$(MINUTES) $(if $(SEED),-Dsoak.seed=$(SEED)) $(if $(STEPS),-Dsoak.script=$(abspath $(STEPS))) -am verify \
	  $(if $(SOURCE),-Dtest=$(SOAK_$(SOURCE)),-Dtest='Soak*Test' -pl operator/e2e)

fuzz: need-maven ## Fuzz the parsers with Jazzer for MINUTES in all; TARGET="binlog urls" takes only those
	$(MVN) -q -Dquick -pl operator/fuzz -am test-compile
	cd operator/fuzz && $(JAVA) -cp "target/test-classes:$$(cat target/classpath)" dev.schemahold.fuzz.JazzerRuns $(MINUTES) $(TARGET)

crowd: need-maven need-conda ## Hold and release a column in each of 10,000 tables of one Pipeline
	$(MVN) -Dquick -Dtest=CrowdCheck -Dsurefire.failIfNoSpecifiedTests=false -pl operator/e2e -am verify

test-spark: need-maven need-conda ## Have Spark read, write and maintain the Iceberg tables that Schemahold writes
	$(MVN) -q -N dependency:copy -Dartifact=org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0 -DoutputDirectory=operator/suite/target/spark
	$(MVN) -Dquick -Dtest=SparkCheck -Dsurefire.failIfNoSpecifiedTests=false -pl operator/suite -am test

test-warehouse: need-maven need-conda ## Run the suite for warehouses against the one at URL; see docs/destinations/test-a-warehouse.md
	$(MVN) -Dquick -Dtest=WarehouseCheck -Dsurefire.failIfNoSpecifiedTests=false -Drig.patience=1800 -pl operator/suite -am test

test-source: need-maven need-conda ## Run the suite for sources against the one at URL, in a scratch schema; see docs/sources/test-a-source.md
	$(MVN) -Dquick -Dtest=SourceServerCheck -Dsurefire.failIfNoSpecifiedTests=false -Drig.patience=600 -pl operator/suite -am test

test-argocd: need-maven need-conda ## Run the story through a real Argo CD (Linux, with unshare and ip)
	$(MVN) -Dquick -Dtest=ArgoCdCheck -Dsurefire.failIfNoSpecifiedTests=false -pl operator/e2e -am verify

bench: need-maven need-conda ## Measure the built program beside its peers; WORK names some workloads, and RUNS how often
	@$(PACKAGE) -pl operator/bench
	@exec $(JAVA) -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dsandbox.optimized=true -cp "operator/bench/target/classes:$$(cat operator/bench/target/classpath)" dev.schemahold.bench.Bench $(RUNS) $(WORK)

format: need-maven ## Format the Java sources
	$(MVN) -q spotless:apply

dist: need-maven ## Build the program into target/dist, and an archive of it; CONNECTORS="postgres mysql" takes only those
	$(if $(UNKNOWN_CONNECTORS),$(error There is no connector $(UNKNOWN_CONNECTORS). Choose among $(KNOWN_CONNECTORS)))
	$(PACKAGE) -pl operator/cli $(if $(strip $(CONNECTORS)),'-Dconnectors=$(subst $() ,|,$(strip $(CONNECTORS)))')

image push: dist
	$(PACKAGE) -pl operator/image
	$(JAVA) -cp "operator/image/target/classes:$$(cat operator/image/target/classpath)" dev.schemahold.image.Image \
	  target/dist '$(BASE)' '$(ARCH)' '$(IMAGE)' $(if $(filter image,$@),target/image.tar)
image: ## Build the container image into target/image.tar, with no Docker; IMAGE names it, and CONNECTORS is as for dist
push: ## Build it into the registry that IMAGE names

crds: need-maven ## Write crds/ and the generated pages of docs/ again
	$(MVN) -q -Dquick -Dregenerate -Dtest=GeneratedFilesTest -Dsurefire.failIfNoSpecifiedTests=false -pl operator/cli -am test

messages: need-maven ## Write the file of all messages again, for review
	$(MVN) -q -Dquick -Dregenerate -Dtest=MessagesTest -pl operator/core test

clean: need-maven ## Remove what the build made (the cache of servers stays)
	$(MVN) -q clean

# Maven uses the JDK at JAVA_HOME when that is set, so look there first.
need-java:
	@major=$$("$${JAVA_HOME:+$$JAVA_HOME/bin/}javac" -version 2>/dev/null | sed -n 's/^javac \([0-9]*\).*/\1/p'); \
	[ "$${major:-0}" -ge 17 ] || \
	{ echo "Install JDK 17 or newer, and point JAVA_HOME at it or leave that unset and put javac on PATH." >&2; exit 1; }

need-maven: need-java
	@command -v mvn >/dev/null || { echo "Install Maven and put mvn on PATH." >&2; exit 1; }

need-conda:
	@for installer in micromamba mamba conda "$$MAMBA_EXE" "$$CONDA_EXE"; do \
	  [ -x "$$(command -v "$$installer")" ] && exit 0; \
	done; \
	echo "Install micromamba, mamba or conda and put it on PATH: it fetches the test servers from conda-forge." >&2; exit 1
