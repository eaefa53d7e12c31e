package dev.schemahold.api.connection;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.Formats;
import dev.schemahold.api.SecretValue;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Endpoint;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a database is, and the credentials for it. */
public record ConnectionSpec(
        @Required
        @JsonPropertyDescription(
                "The kind of database. postgres and mysql can be sources, destinations and state stores. kafka, sqlserver, oracle, cockroachdb, vitess and cassandra can only be sources. sqlite can only be a state store. The others can only be destinations. Use mysql for MariaDB, redshift for Panoply, vitess for PlanetScale, and cassandra for Amazon Keyspaces.")
        Type type,

        @Size(min = 1, max = 2048)
        @JsonPropertyDescription(
                "The database's URL, such as postgres://app@db:5432/shop?sslmode=verify-full or mysql://app@db:3306/shop. A file is duckdb:///PATH or sqlite:///PATH. For iceberg it is the catalog's: https://HOST/PATH for REST, postgres://HOST/DATABASE, sqlite:///PATH or glue://REGION. A warehouse is snowflake://USER@ACCOUNT/DATABASE?warehouse=NAME, bigquery://PROJECT, redshift://USER@HOST:PORT/DATABASE or synapse://USER@HOST:PORT/DATABASE. A source of another type is sqlserver://USER@HOST:PORT/DATABASE, oracle://USER@HOST:PORT/SERVICE, cockroachdb://USER@HOST:PORT/DATABASE, vitess://USER@HOST:PORT/KEYSPACE, cassandra://USER@HOST:PORT/KEYSPACE or kafka://HOST:PORT/TOPIC_PREFIX. Keep the password out of it: use passwordFrom.")
        @Nullable
        String url,

        @JsonPropertyDescription("The URL from a Secret, instead of url. It may include the password.") @Nullable
        SecretValue urlFrom,

        @JsonPropertyDescription(
                "The password, from a Secret. It overrides a password in the URL. For an Iceberg REST catalog it is a bearer token, or the OAuth client secret if the URL has a user. For snowflake it is an access token, or the passphrase of the key.")
        @Nullable
        SecretValue passwordFrom,

        @JsonPropertyDescription(
                "A key, from a Secret. For snowflake it is the user's private key in PEM form. For bigquery it is a service account's JSON key. For synapse it is the key of the storage account in staging.")
        @Nullable
        SecretValue keyFrom,

        @JsonPropertyDescription(
                "The certificate authorities to trust, and a client certificate. The URL's sslmode says whether the server's certificate is checked.")
        @Nullable
        Tls tls,

        @Size(min = 1, max = 2048)
        @JsonPropertyDescription(
                "For iceberg, where the tables' files go: s3://BUCKET/PATH, file:///PATH, or a REST catalog's own name for a warehouse. A REST catalog may need none.")
        @Nullable
        String warehouse,

        @Size(min = 1, max = 2048)
        @JsonPropertyDescription(
                "Where rows are uploaded before the warehouse loads them. For redshift it is s3://BUCKET/PATH, and for synapse https://ACCOUNT.blob.core.windows.net/CONTAINER/PATH.")
        @Nullable
        String staging,

        @JsonPropertyDescription("For iceberg and redshift, how to reach S3 and the other services of AWS.") @Nullable
        S3 s3,

        @JsonPropertyDescription(
                "For postgres and mysql on Amazon RDS, logs in with IAM tokens instead of a password. Set it to {} to use the process's own cloud identity, if that is allowed.")
        @Nullable
        Iam awsIam) {

    /** The databases that have a connector. */
    public enum Type {
        @JsonProperty("postgres")
        POSTGRES,
        @JsonProperty("mysql")
        MYSQL,
        @JsonProperty("iceberg")
        ICEBERG,
        @JsonProperty("duckdb")
        DUCKDB,
        @JsonProperty("sqlite")
        SQLITE,
        @JsonProperty("snowflake")
        SNOWFLAKE,
        @JsonProperty("bigquery")
        BIGQUERY,
        @JsonProperty("redshift")
        REDSHIFT,
        @JsonProperty("synapse")
        SYNAPSE,
        @JsonProperty("kafka")
        KAFKA,
        @JsonProperty("sqlserver")
        SQLSERVER,
        @JsonProperty("oracle")
        ORACLE,
        @JsonProperty("cockroachdb")
        COCKROACHDB,
        @JsonProperty("vitess")
        VITESS,
        @JsonProperty("cassandra")
        CASSANDRA;

        public static Type of(Endpoint endpoint) {
            return valueOf(endpoint.type().toUpperCase(Locale.ROOT));
        }

        public boolean isSource() {
            return this == POSTGRES || this == MYSQL || isSourceOnly();
        }

        public boolean isSourceOnly() {
            return EnumSet.of(KAFKA, SQLSERVER, ORACLE, COCKROACHDB, VITESS, CASSANDRA)
                    .contains(this);
        }

        public boolean isDestination() {
            return this != SQLITE && !isSourceOnly();
        }

        /** Whether it is a destination whose flows keep their state elsewhere. */
        public boolean isStaged() {
            return this == ICEBERG || this == DUCKDB || isWarehouse();
        }

        /** Whether it is a service that may charge for being used. */
        public boolean isWarehouse() {
            return this == SNOWFLAKE || this == BIGQUERY || this == REDSHIFT || this == SYNAPSE;
        }

        /** Whether its URL ends in a schema, and reaches the server's others too. */
        public boolean namesSchema() {
            return this == MYSQL || this == VITESS || this == CASSANDRA;
        }

        public boolean keepsState() {
            return !isStaged() && !isSourceOnly();
        }

        public String label() {
            return Spelling.lowerCamel(this);
        }

        /** A URL with any other scheme is left for PostgreSQL's connector to refuse. */
        public static Type ofUrl(String url) {
            String scheme =
                    url.toLowerCase(Locale.ROOT).replaceFirst("^jdbc:", "").replaceFirst("(?s)[:+].*", "");
            return switch (scheme) {
                case "mysql", "mariadb" -> MYSQL;
                case "mssql" -> SQLSERVER;
                default ->
                    Stream.of(values())
                            .filter(type -> type.isSourceOnly() && type.label().equals(scheme))
                            .findFirst()
                            .orElse(POSTGRES);
            };
        }
    }

    /** What to trust, and what to prove oneself with. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Tls(
            @JsonPropertyDescription("The certificates of the authorities to trust, in PEM form.") @Nullable
            SecretValue caFrom,

            @JsonPropertyDescription(
                    "For postgres and mysql, the client's certificate in PEM form, followed by any intermediate ones.")
            @Nullable
            SecretValue certFrom,

            @JsonPropertyDescription("That certificate's private key, in PEM form with no passphrase.") @Nullable
            SecretValue keyFrom) {
        public static final Tls DEFAULT = new Tls(null, null, null);
    }

    /** Who signs the tokens of Amazon RDS. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Iam(
            @Pattern(Formats.LABEL)
            @JsonPropertyDescription("The database's region. Default: the one in the host's name.")
            @Nullable
            String region,

            @JsonPropertyDescription(
                    "An access key's id from a Secret. Without one, the process's own cloud identity is used where that is allowed.")
            @Nullable
            SecretValue accessKeyIdFrom,

            @JsonPropertyDescription("The access key's secret from a Secret.") @Nullable
            SecretValue secretAccessKeyFrom,

            @JsonPropertyDescription("The session token of a temporary access key, from a Secret.") @Nullable
            SecretValue sessionTokenFrom) {
        public static final Iam DEFAULT = new Iam(null, null, null, null);
    }

    /** An object store that speaks S3's protocol. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record S3(
            @Size(min = 1, max = 2048)
            @JsonPropertyDescription("The URL of a store that is not Amazon's, such as https://minio:9000.")
            @Nullable
            String endpoint,

            @Pattern(Formats.LABEL)
            @JsonPropertyDescription(
                    "The bucket's region. Default: the catalog's, else the process's AWS_REGION, else us-east-1.")
            @Nullable
            String region,

            @JsonPropertyDescription(
                    "An access key's id from a Secret. Without one, credentials come from a REST catalog, or from the process's own cloud identity where that is allowed.")
            @Nullable
            SecretValue accessKeyIdFrom,

            @JsonPropertyDescription("The access key's secret from a Secret.") @Nullable
            SecretValue secretAccessKeyFrom,

            @JsonPropertyDescription("The session token of a temporary access key, from a Secret.") @Nullable
            SecretValue sessionTokenFrom) {
        public static final S3 DEFAULT = new S3(null, null, null, null, null);
    }

    public List<SecretValue> secrets() {
        S3 store = requireNonNullElse(s3, S3.DEFAULT);
        Tls certificates = requireNonNullElse(tls, Tls.DEFAULT);
        Iam iam = requireNonNullElse(awsIam, Iam.DEFAULT);
        return Stream.of(
                        urlFrom,
                        passwordFrom,
                        keyFrom,
                        certificates.caFrom(),
                        certificates.certFrom(),
                        certificates.keyFrom(),
                        iam.accessKeyIdFrom(),
                        iam.secretAccessKeyFrom(),
                        iam.sessionTokenFrom(),
                        store.accessKeyIdFrom(),
                        store.secretAccessKeyFrom(),
                        store.sessionTokenFrom())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Leaves out the URL, which may have a password in it. */
    @Override
    public String toString() {
        return "ConnectionSpec[" + type + "]";
    }
}
