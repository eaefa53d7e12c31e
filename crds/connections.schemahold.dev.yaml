# Generated from operator/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: connections.schemahold.dev
spec:
  group: schemahold.dev
  names:
    kind: Connection
    categories:
    - schemahold-all
    plural: connections
    shortNames:
    - shconn
    singular: connection
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: Ready
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: Reason
      priority: 0
      type: string
    - jsonPath: .status.server
      name: Server
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              awsIam:
                description: "For postgres and mysql on Amazon RDS, logs in with IAM\
                  \ tokens instead of a password. Set it to {} to use the process's\
                  \ own cloud identity, if that is allowed."
                properties:
                  accessKeyIdFrom:
                    description: "An access key's id from a Secret. Without one, the\
                      \ process's own cloud identity is used where that is allowed."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  region:
                    description: "The database's region. Default: the one in the host's\
                      \ name."
                    pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                    type: string
                  secretAccessKeyFrom:
                    description: The access key's secret from a Secret.
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  sessionTokenFrom:
                    description: "The session token of a temporary access key, from\
                      \ a Secret."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                type: object
                x-kubernetes-validations:
                - rule: '!has(self.accessKeyIdFrom) || has(self.secretAccessKeyFrom)'
                  message: accessKeyIdFrom needs secretAccessKeyFrom; set that or
                    remove accessKeyIdFrom
                  fieldPath: .accessKeyIdFrom
                - rule: '!has(self.secretAccessKeyFrom) || has(self.accessKeyIdFrom)'
                  message: secretAccessKeyFrom needs accessKeyIdFrom; set that or
                    remove secretAccessKeyFrom
                  fieldPath: .secretAccessKeyFrom
                - rule: '!has(self.sessionTokenFrom) || has(self.accessKeyIdFrom)'
                  message: sessionTokenFrom needs accessKeyIdFrom; set that or remove
                    sessionTokenFrom
                  fieldPath: .sessionTokenFrom
              keyFrom:
                description: "A key, from a Secret. For snowflake it is the user's\
                  \ private key in PEM form. For bigquery it is a service account's\
                  \ JSON key. For synapse it is the key of the storage account in\
                  \ staging."
                properties:
                  secretKeyRef:
                    description: One key of a Secret in the same namespace. A change
                      to it is picked up.
                    properties:
                      key:
                        description: The key in the Secret's data.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                        type: string
                    required:
                    - key
                    - name
                    type: object
                required:
                - secretKeyRef
                type: object
              passwordFrom:
                description: "The password, from a Secret. It overrides a password\
                  \ in the URL. For an Iceberg REST catalog it is a bearer token,\
                  \ or the OAuth client secret if the URL has a user. For snowflake\
                  \ it is an access token, or the passphrase of the key."
                properties:
                  secretKeyRef:
                    description: One key of a Secret in the same namespace. A change
                      to it is picked up.
                    properties:
                      key:
                        description: The key in the Secret's data.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                        type: string
                    required:
                    - key
                    - name
                    type: object
                required:
                - secretKeyRef
                type: object
              s3:
                description: "For iceberg and redshift, how to reach S3 and the other\
                  \ services of AWS."
                properties:
                  accessKeyIdFrom:
                    description: "An access key's id from a Secret. Without one, credentials\
                      \ come from a REST catalog, or from the process's own cloud\
                      \ identity where that is allowed."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  endpoint:
                    description: "The URL of a store that is not Amazon's, such as\
                      \ https://minio:9000."
                    maxLength: 2048
                    minLength: 1
                    type: string
                  region:
                    description: "The bucket's region. Default: the catalog's, else\
                      \ the process's AWS_REGION, else us-east-1."
                    pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                    type: string
                  secretAccessKeyFrom:
                    description: The access key's secret from a Secret.
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  sessionTokenFrom:
                    description: "The session token of a temporary access key, from\
                      \ a Secret."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                type: object
                x-kubernetes-validations:
                - rule: '!has(self.accessKeyIdFrom) || has(self.secretAccessKeyFrom)'
                  message: accessKeyIdFrom needs secretAccessKeyFrom; set that or
                    remove accessKeyIdFrom
                  fieldPath: .accessKeyIdFrom
                - rule: '!has(self.secretAccessKeyFrom) || has(self.accessKeyIdFrom)'
                  message: secretAccessKeyFrom needs accessKeyIdFrom; set that or
                    remove secretAccessKeyFrom
                  fieldPath: .secretAccessKeyFrom
                - rule: '!has(self.sessionTokenFrom) || has(self.accessKeyIdFrom)'
                  message: sessionTokenFrom needs accessKeyIdFrom; set that or remove
                    sessionTokenFrom
                  fieldPath: .sessionTokenFrom
              staging:
                description: "Where rows are uploaded before the warehouse loads them.\
                  \ For redshift it is s3://BUCKET/PATH, and for synapse https://ACCOUNT.blob.core.windows.net/CONTAINER/PATH."
                maxLength: 2048
                minLength: 1
                type: string
              tls:
                description: "The certificate authorities to trust, and a client certificate.\
                  \ The URL's sslmode says whether the server's certificate is checked."
                properties:
                  caFrom:
                    description: "The certificates of the authorities to trust, in\
                      \ PEM form."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  certFrom:
                    description: "For postgres and mysql, the client's certificate\
                      \ in PEM form, followed by any intermediate ones."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  keyFrom:
                    description: "That certificate's private key, in PEM form with\
                      \ no passphrase."
                    properties:
                      secretKeyRef:
                        description: One key of a Secret in the same namespace. A
                          change to it is picked up.
                        properties:
                          key:
                            description: The key in the Secret's data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: The Secret's name.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                type: object
                x-kubernetes-validations:
                - rule: has(self.caFrom) || has(self.certFrom)
                  message: tls needs caFrom or certFrom; set one or remove tls
                - rule: '!has(self.certFrom) || has(self.keyFrom)'
                  message: certFrom needs keyFrom; set that or remove certFrom
                  fieldPath: .certFrom
                - rule: '!has(self.keyFrom) || has(self.certFrom)'
                  message: keyFrom needs certFrom; set that or remove keyFrom
                  fieldPath: .keyFrom
              type:
                description: "The kind of database. postgres and mysql can be sources,\
                  \ destinations and state stores. kafka, sqlserver, oracle, cockroachdb,\
                  \ vitess and cassandra can only be sources. sqlite can only be a\
                  \ state store. The others can only be destinations. Use mysql for\
                  \ MariaDB, redshift for Panoply, vitess for PlanetScale, and cassandra\
                  \ for Amazon Keyspaces."
                enum:
                - bigquery
                - cassandra
                - cockroachdb
                - duckdb
                - iceberg
                - kafka
                - mysql
                - oracle
                - postgres
                - redshift
                - snowflake
                - sqlite
                - sqlserver
                - synapse
                - vitess
                type: string
              url:
                description: "The database's URL, such as postgres://app@db:5432/shop?sslmode=verify-full\
                  \ or mysql://app@db:3306/shop. A file is duckdb:///PATH or sqlite:///PATH.\
                  \ For iceberg it is the catalog's: https://HOST/PATH for REST, postgres://HOST/DATABASE,\
                  \ sqlite:///PATH or glue://REGION. A warehouse is snowflake://USER@ACCOUNT/DATABASE?warehouse=NAME,\
                  \ bigquery://PROJECT, redshift://USER@HOST:PORT/DATABASE or synapse://USER@HOST:PORT/DATABASE.\
                  \ A source of another type is sqlserver://USER@HOST:PORT/DATABASE,\
                  \ oracle://USER@HOST:PORT/SERVICE, cockroachdb://USER@HOST:PORT/DATABASE,\
                  \ vitess://USER@HOST:PORT/KEYSPACE, cassandra://USER@HOST:PORT/KEYSPACE\
                  \ or kafka://HOST:PORT/TOPIC_PREFIX. Keep the password out of it:\
                  \ use passwordFrom."
                maxLength: 2048
                minLength: 1
                type: string
              urlFrom:
                description: "The URL from a Secret, instead of url. It may include\
                  \ the password."
                properties:
                  secretKeyRef:
                    description: One key of a Secret in the same namespace. A change
                      to it is picked up.
                    properties:
                      key:
                        description: The key in the Secret's data.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                        type: string
                    required:
                    - key
                    - name
                    type: object
                required:
                - secretKeyRef
                type: object
              warehouse:
                description: "For iceberg, where the tables' files go: s3://BUCKET/PATH,\
                  \ file:///PATH, or a REST catalog's own name for a warehouse. A\
                  \ REST catalog may need none."
                maxLength: 2048
                minLength: 1
                type: string
            required:
            - type
            type: object
            description: What you ask for.
            x-kubernetes-validations:
            - rule: has(self.url) != has(self.urlFrom)
              message: set exactly one of url and urlFrom
            - rule: "!has(self.warehouse) || self.type in ['iceberg']"
              message: warehouse is for a Connection of type iceberg; remove it
              fieldPath: .warehouse
            - rule: "!has(self.staging) || self.type in ['redshift', 'synapse']"
              message: staging is for a Connection of type redshift or synapse; remove
                it
              fieldPath: .staging
            - rule: "has(self.staging) || !(self.type in ['redshift', 'synapse'])"
              message: redshift and synapse load rows from a bucket or a container;
                name one in staging
              fieldPath: .staging
            - rule: "!has(self.s3) || self.type in ['iceberg', 'redshift']"
              message: s3 is for a Connection of type iceberg or redshift; remove
                it
              fieldPath: .s3
            - rule: "!has(self.passwordFrom) || self.type in ['postgres', 'mysql',\
                \ 'iceberg', 'snowflake', 'redshift', 'synapse', 'kafka', 'sqlserver',\
                \ 'oracle', 'cockroachdb', 'vitess', 'cassandra']"
              message: passwordFrom is for a Connection of type postgres or mysql
                or iceberg or snowflake or redshift or synapse or kafka or sqlserver
                or oracle or cockroachdb or vitess or cassandra; remove it
              fieldPath: .passwordFrom
            - rule: "!has(self.keyFrom) || self.type in ['snowflake', 'bigquery',\
                \ 'synapse']"
              message: keyFrom is for a Connection of type snowflake or bigquery or
                synapse; remove it
              fieldPath: .keyFrom
            - rule: "!has(self.tls) || self.type in ['postgres', 'mysql', 'iceberg',\
                \ 'kafka', 'sqlserver', 'oracle', 'cockroachdb', 'vitess', 'cassandra']"
              message: tls is for a Connection of type postgres or mysql or iceberg
                or kafka or sqlserver or oracle or cockroachdb or vitess or cassandra;
                remove it
              fieldPath: .tls
            - rule: '!has(self.s3) || !has(self.warehouse) || !self.warehouse.startsWith(''file:'')'
              message: s3 does nothing for a warehouse on a local disk; remove it
              fieldPath: .s3
            - rule: "!has(self.tls) || !has(self.tls.certFrom) || self.type in ['postgres',\
                \ 'mysql']"
              message: a client certificate is for a Connection of type postgres or
                mysql; remove it
              fieldPath: .tls.certFrom
            - rule: "!has(self.awsIam) || self.type in ['postgres', 'mysql']"
              message: awsIam is for a Connection of type postgres or mysql; remove
                it
              fieldPath: .awsIam
            - rule: '!has(self.awsIam) || !has(self.passwordFrom)'
              message: awsIam takes the place of a password; remove passwordFrom
              fieldPath: .passwordFrom
          status:
            properties:
              conditions:
                description: "Ready, Reconciling and Stalled."
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      type: string
                    message:
                      description: "An explanation for people, with the next step\
                        \ if there is one."
                      type: string
                    observedGeneration:
                      description: The generation of the spec that the condition describes.
                      type: integer
                    reason:
                      description: "The cause, as one word that programs can match."
                      type: string
                    status:
                      description: "True, False or Unknown."
                      type: string
                    type:
                      description: "The condition's name, such as Ready."
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
              observedGeneration:
                default: -1
                description: The generation of the spec that this status describes.
                type: integer
              server:
                description: The server's product and version.
                type: string
              warnings:
                description: "The problems that would prevent mode cdc on this database,\
                  \ each with its fix."
                items:
                  type: string
                type: array
            type: object
            description: What the operator has seen.
            default:
              observedGeneration: -1
          metadata:
            type: object
        type: object
        description: "Says how to reach one database. Pipelines in the same namespace\
          \ use it as a source, a destination or a state store."
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
