# Generated from operator/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pipelines.schemahold.dev
spec:
  group: schemahold.dev
  names:
    kind: Pipeline
    categories:
    - schemahold-all
    plural: pipelines
    shortNames:
    - shpipe
    singular: pipeline
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.source.mode
      name: Mode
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
    - jsonPath: .status.openHolds
      name: Holds
      priority: 0
      type: integer
    - jsonPath: .status.behindSince
      name: Lag
      priority: 0
      type: date
    - jsonPath: .status.lastSync
      name: Last change
      priority: 0
      type: date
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
              deletionPolicy:
                description: "Whether the replication slots and publications are dropped\
                  \ when you delete the Pipeline or remove one of its destinations.\
                  \ The tables and _schemahold always stay. Default: Delete."
                enum:
                - Delete
                - Retain
                type: string
              destinations:
                description: "Where to write the tables. Each destination has its\
                  \ own position and holds, so one that is down does not delay the\
                  \ others."
                items:
                  properties:
                    backfill:
                      description: "Whether existing rows are filled from the source\
                        \ when a column is added, is included again or gets a new\
                        \ version. Default: true."
                      type: boolean
                    carry:
                      description: "The source's schema objects to copy. schemaPolicy\
                        \ decides about later changes to them. constraints includes\
                        \ NOT NULL, defaults includes generated columns, and sequences\
                        \ includes identity and serial columns. Default: none."
                      items:
                        enum:
                        - comments
                        - constraints
                        - defaults
                        - indexes
                        - sequences
                        - views
                        type: string
                        minLength: 1
                        maxLength: 512
                      maxItems: 6
                      type: array
                      x-kubernetes-list-type: set
                    commitInterval:
                      description: "For a lake, DuckDB or a warehouse, how long a\
                        \ change may wait before its batch is delivered. It applies\
                        \ in the modes cdc and singer. Default: 1m."
                      pattern: "^([0-9]{1,5}(ms|s|m|h|d)){1,5}$"
                      type: string
                    connectionRef:
                      description: "The Connection of the database to write to. A\
                        \ PostgreSQL or MySQL destination also keeps the Pipeline's\
                        \ state, in the schema _schemahold."
                      properties:
                        name:
                          description: The name of a Connection in the same namespace.
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                          type: string
                      required:
                      - name
                      type: object
                    deletes:
                      description: "What happens to a row that the source deletes.\
                        \ hard removes it, and soft keeps it and sets its _deleted_at\
                        \ column. Default: hard."
                      enum:
                      - hard
                      - soft
                      type: string
                    dropAfter:
                      description: "How long to wait before dropping a column or table\
                        \ that the source has dropped. The drop is cancelled if it\
                        \ returns. Default: 4h."
                      pattern: "^([0-9]{1,5}(ms|s|m|h|d)){1,5}$"
                      type: string
                    droppedColumns:
                      description: "What happens to a column that the source drops.\
                        \ Default: keep."
                      enum:
                      - drop
                      - hold
                      - keep
                      type: string
                    droppedTables:
                      description: "What happens to a table that the source drops.\
                        \ Default: hold."
                      enum:
                      - drop
                      - hold
                      - keep
                      type: string
                    existingTables:
                      description: "What to do with a destination table that already\
                        \ has rows which this Pipeline did not load. hold asks you,\
                        \ merge writes the source's rows over them by key, and replace\
                        \ rebuilds the table. Default: hold."
                      enum:
                      - hold
                      - merge
                      - replace
                      type: string
                    iceberg:
                      description: "For iceberg, the format of the tables."
                      properties:
                        formatVersion:
                          description: "The Iceberg format version. Version 2 uses\
                            \ position deletes. Version 3 uses deletion vectors, which\
                            \ fewer engines can read. Default: 2."
                          maximum: 3.0
                          minimum: 2.0
                          type: integer
                        writeMode:
                          description: "How a changed row is replaced. mergeOnRead\
                            \ marks the old row as deleted. copyOnWrite rewrites its\
                            \ file, for readers that do not support deletes. Default:\
                            \ mergeOnRead."
                          enum:
                          - copyOnWrite
                          - mergeOnRead
                          type: string
                      type: object
                    lockTimeout:
                      description: "How long DDL waits for a lock. After that, the\
                        \ status names the blocking session, and the DDL is tried\
                        \ again later. Default: 3s."
                      pattern: "^[1-9][0-9]{0,4}(ms|s|m|h|d)([0-9]{1,5}(ms|s|m|h|d)){0,4}$"
                      type: string
                    name:
                      description: "The name of this destination in holds, status\
                        \ and streams. Its state is stored under this name, so a new\
                        \ name starts from the beginning."
                      maxLength: 63
                      pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                      type: string
                    renamedTables:
                      description: "What happens when the source renames a table.\
                        \ rename follows the source, and hold asks you first. Default:\
                        \ hold."
                      enum:
                      - hold
                      - rename
                      type: string
                    schema:
                      description: "The schema for the tables. By default, each table\
                        \ keeps its schema from the source. From PostgreSQL into MySQL,\
                        \ the default is the database in the URL, unless the Pipeline\
                        \ already has tables under the source's schema names. In mode\
                        \ singer, it is the Pipeline's id, with underscores for dashes\
                        \ and dots."
                      maxLength: 256
                      minLength: 1
                      type: string
                    stateRef:
                      description: "For a lake, DuckDB or a warehouse, the Connection\
                        \ of the state store: a postgres, mysql or sqlite database\
                        \ that keeps the position, holds and held values. It is required\
                        \ in a cluster. With -f, the default is a SQLite file under\
                        \ XDG_STATE_HOME."
                      properties:
                        name:
                          description: The name of a Connection in the same namespace.
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                          type: string
                      required:
                      - name
                      type: object
                    syncedAt:
                      description: "Whether each table gets a column _synced_at, with\
                        \ the time at which the Pipeline last changed the row here.\
                        \ Default: false."
                      type: boolean
                    tableTemplate:
                      description: "A template for the names of the tables, which\
                        \ a stream can override. {schema} and {table} stand for the\
                        \ names at the source. Both accept |lower or |upper, as in\
                        \ raw_{table|lower}. Default: {table}."
                      maxLength: 256
                      minLength: 1
                      type: string
                    truncates:
                      description: "What happens when the source truncates a table.\
                        \ apply removes the rows here too, hold asks you, and ignore\
                        \ keeps them. Default: apply."
                      enum:
                      - apply
                      - hold
                      - ignore
                      type: string
                    typeChanges:
                      description: "Whether an existing column may be widened without\
                        \ approval, as from integer to bigint. withoutRewrite allows\
                        \ only the widenings that this database can make without rewriting\
                        \ the table. Default: refuse."
                      enum:
                      - allow
                      - refuse
                      - withoutRewrite
                      type: string
                    versionLegacyFloatColumns:
                      description: "For an existing float column that receives decimals,\
                        \ whether to add a new column version with an exact type.\
                        \ Otherwise values that the float would round are held, unless\
                        \ wideDecimals is double. Default: false."
                      type: boolean
                    versioning:
                      description: "How a column's new version is named after a type\
                        \ change. With counter, new values go to amount__v2. With\
                        \ timestamp, the old column gets a UTC timestamp as a suffix\
                        \ and the new one takes its name. With type, each value goes\
                        \ to a column for its type, such as amount__do. typeRenameFirst\
                        \ does the same, and also renames the first column to amount__bi.\
                        \ Default: counter."
                      enum:
                      - counter
                      - timestamp
                      - type
                      - typeRenameFirst
                      type: string
                    wideDecimals:
                      description: "How to store a decimal that has no precision,\
                        \ or more digits than this database's decimals. text keeps\
                        \ it exact, and double rounds it. Default: text."
                      enum:
                      - double
                      - text
                      - DOUBLE
                      - TEXT
                      type: string
                  required:
                  - connectionRef
                  - name
                  type: object
                  x-kubernetes-validations:
                  - rule: '!has(self.dropAfter) || (has(self.droppedColumns) && self.droppedColumns
                      == ''drop'') || (has(self.droppedTables) && self.droppedTables
                      == ''drop'')'
                    message: "dropAfter applies to droppedColumns: drop and droppedTables:\
                      \ drop; set one of those or remove dropAfter"
                    fieldPath: .dropAfter
                maxItems: 16
                minItems: 1
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              id:
                description: "The name under which the Pipeline's state is stored.\
                  \ It defaults to the Pipeline's name, and cannot change. To rename\
                  \ a Pipeline, give the new one the old one's id."
                maxLength: 63
                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                type: string
              maxHeldSize:
                description: "The limit on each destination's held values and queued\
                  \ changes. When it is reached, reading stops. Nothing is dropped,\
                  \ and releases still run. Default: 10Gi."
                pattern: "^[1-9][0-9]{0,5}([.][0-9]{1,3})?(k|M|G|T|Ki|Mi|Gi|Ti)$"
                type: string
              releases:
                description: "Releases of holds, for review in Git. Each entry runs\
                  \ once for each hold that it names or matches, and you may remove\
                  \ it afterwards."
                items:
                  properties:
                    action:
                      description: The action to request.
                      enum:
                      - apply
                      - discard
                      - newVersion
                      - replaceColumn
                      - restore
                      - resync
                      type: string
                    by:
                      description: "Who made the decision, which the history records."
                      maxLength: 256
                      type: string
                    expires:
                      description: "When the entry expires, such as 2027-01-31T00:00:00Z.\
                        \ Required with match."
                      pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(Z|[-+][0-9]{2}:[0-9]{2})$"
                      type: string
                    hold:
                      description: "The name of the hold to release. A hold's name\
                        \ is never reused, so the entry cannot approve a later change."
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                      type: string
                    match:
                      description: "Selects holds by their changes, so that you can\
                        \ approve a change in advance or in several environments.\
                        \ Every change of a hold must match."
                      properties:
                        column:
                          description: "The source column. Default: any."
                          maxLength: 256
                          minLength: 1
                          type: string
                        destination:
                          description: "The destination. Default: any."
                          pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                          type: string
                        from:
                          description: "The type before the change, in any spelling,\
                            \ or the name or key as the hold shows it. Default: any."
                          maxLength: 1024
                          minLength: 1
                          type: string
                        kind:
                          description: "The kind of change. Default: any."
                          enum:
                          - ColumnAdded
                          - ColumnAltered
                          - ColumnDropped
                          - ColumnExcluded
                          - ColumnMasked
                          - ColumnMissing
                          - ColumnRenamed
                          - ConstraintViolated
                          - FilterChanged
                          - FilterFailed
                          - KeyChanged
                          - KeyMissing
                          - KeyNotUnique
                          - LogLost
                          - MessageUnreadable
                          - NameCollision
                          - ObjectAdded
                          - ObjectChanged
                          - ObjectDrifted
                          - ObjectDropped
                          - RowMoved
                          - RowsMissing
                          - RowsNotSent
                          - RowsRepeated
                          - RowsUnmatched
                          - ServerChanged
                          - TableAdded
                          - TableDiverged
                          - TableDropped
                          - TableExists
                          - TableMissing
                          - TableRenamed
                          - TableReplaced
                          - TableTruncated
                          - TooManyColumns
                          - TypeChanged
                          - TypeNarrowed
                          - TypeWidened
                          - ValueDoesNotFit
                          - ValuesRewritten
                          - ValuesUncertain
                          type: string
                        stream:
                          description: "The source table, or a pattern."
                          maxLength: 512
                          pattern: "^([^.\"]|\"[^\"]*\")+([.]([^.\"]|\"[^\"]*\")+)?$"
                          type: string
                        to:
                          description: "The type after the change, in any spelling,\
                            \ or the name or key as the hold shows it. Default: any."
                          maxLength: 1024
                          minLength: 1
                          type: string
                      required:
                      - stream
                      type: object
                    name:
                      description: "A name for this entry, which appears in the status\
                        \ and the history."
                      maxLength: 63
                      pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                      type: string
                    plan:
                      description: The hold's status.plan that you reviewed. The request
                        is refused if the plan has changed since.
                      maxLength: 64
                      type: string
                    reason:
                      description: "The reason for the decision, which the history\
                        \ records."
                      maxLength: 1024
                      type: string
                    request:
                      description: Any text. Change it to send the request again after
                        a refusal.
                      maxLength: 256
                      type: string
                  required:
                  - action
                  - name
                  type: object
                  x-kubernetes-validations:
                  - rule: has(self.hold) != has(self.match)
                    message: set exactly one of hold and match
                  - rule: '!has(self.match) || has(self.expires)'
                    message: match needs expires; set that or remove match
                    fieldPath: .match
                maxItems: 200
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              runner:
                description: "Runs the Pipeline in its own Deployment, which has no\
                  \ Kubernetes API token. Set it to {} for the defaults. The operator\
                  \ still shows and releases the holds."
                properties:
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that the pod's node must have.
                    type: object
                  priorityClassName:
                    description: The pod's PriorityClass.
                    maxLength: 253
                    pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                    type: string
                  resources:
                    description: The container's resources. The Java heap gets 60%
                      of the memory limit.
                    properties:
                      limits:
                        description: The most that the container may use.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: "Cores, such as 2 or 500m."
                            x-kubernetes-int-or-string: true
                          memory:
                            description: "Memory, such as 2Gi."
                            pattern: "^[1-9][0-9]{0,5}([.][0-9]{1,3})?(k|M|G|T|Ki|Mi|Gi|Ti)$"
                            type: string
                        type: object
                      requests:
                        description: The resources that are reserved for the container.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: "Cores, such as 2 or 500m."
                            x-kubernetes-int-or-string: true
                          memory:
                            description: "Memory, such as 2Gi."
                            pattern: "^[1-9][0-9]{0,5}([.][0-9]{1,3})?(k|M|G|T|Ki|Mi|Gi|Ti)$"
                            type: string
                        type: object
                    type: object
                  tolerations:
                    description: Taints that the pod tolerates.
                    items:
                      properties:
                        effect:
                          description: "The taint's effect. Default: any."
                          enum:
                          - NoExecute
                          - NoSchedule
                          - PreferNoSchedule
                          type: string
                        key:
                          description: "The taint's key. Default: any."
                          maxLength: 317
                          type: string
                        operator:
                          description: "Whether the taint must have the value. Default:\
                            \ Equal."
                          enum:
                          - Equal
                          - Exists
                          type: string
                        tolerationSeconds:
                          description: "With NoExecute, how long the pod may stay.\
                            \ Default: no limit."
                          type: integer
                        value:
                          description: The taint's value.
                          maxLength: 63
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                type: object
              schemaCheck:
                description: When to compare the tables' definitions at the source
                  and in the destinations. A change to the spec also starts a check.
                properties:
                  cooldown:
                    description: "The minimum time between two checks. Default: 0s."
                    pattern: "^([0-9]{1,5}(ms|s|m|h|d)){1,5}$"
                    type: string
                  interval:
                    description: "The time between checks. Default: 30s."
                    pattern: "^[1-9][0-9]{0,4}(ms|s|m|h|d)([0-9]{1,5}(ms|s|m|h|d)){0,4}$"
                    type: string
                  schedule:
                    description: "A cron schedule of five fields, instead of interval."
                    pattern: "^[-0-9A-Za-z*?/,#]+( +[-0-9A-Za-z*?/,#]+){4}$"
                    type: string
                  timeZone:
                    description: "The schedule's time zone, such as Europe/Paris.\
                      \ Default: UTC."
                    maxLength: 64
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - rule: '!has(self.interval) || !has(self.schedule)'
                  message: "set interval or schedule, not both"
                  fieldPath: .schedule
                - rule: '!has(self.timeZone) || has(self.schedule)'
                  message: timeZone needs schedule; set that or remove timeZone
                  fieldPath: .timeZone
              schemaPolicy:
                description: "Which schema changes are applied without approval. accept\
                  \ follows the source where that is safe. version also adds a new\
                  \ column when a type changes. quarantine holds each change. block\
                  \ holds the whole table. ignore leaves the destination as it is.\
                  \ Default: accept."
                enum:
                - accept
                - block
                - ignore
                - quarantine
                - version
                type: string
              source:
                description: "What to read, and how."
                properties:
                  connectionRef:
                    description: "The Connection of the database to read. Leave it\
                      \ out in mode singer, and in mode schemaOnly when the streams\
                      \ declare the tables."
                    properties:
                      name:
                        description: The name of a Connection in the same namespace.
                        maxLength: 253
                        pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                        type: string
                    required:
                    - name
                    type: object
                  domains:
                    description: "Domains that a column's type can name, for PostgreSQL."
                    items:
                      properties:
                        checks:
                          description: The check constraints on its values.
                          items:
                            properties:
                              name:
                                description: The constraint's name.
                                maxLength: 63
                                minLength: 1
                                type: string
                              sql:
                                description: One SQL expression on VALUE.
                                maxLength: 4096
                                minLength: 1
                                type: string
                            required:
                            - name
                            - sql
                            type: object
                          maxItems: 100
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        defaultSql:
                          description: "Its default, as one SQL expression."
                          maxLength: 4096
                          minLength: 1
                          type: string
                        name:
                          description: "The domain's name, as schema.name. Use it\
                            \ in a column's type, with [] for an array."
                          maxLength: 256
                          minLength: 1
                          type: string
                        nullable:
                          description: "Whether it takes NULL. Default: true."
                          type: boolean
                        type:
                          description: "The type that it is based on, which may be\
                            \ an enum or another domain."
                          maxLength: 256
                          minLength: 1
                          type: string
                      required:
                      - name
                      - type
                      type: object
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                  enums:
                    description: "Enums that a column's type can name, for PostgreSQL\
                      \ and MySQL."
                    items:
                      properties:
                        name:
                          description: "The enum's name, as schema.name. Use it in\
                            \ a column's type, with [] for an array."
                          maxLength: 256
                          minLength: 1
                          type: string
                        values:
                          description: "Its labels, in the order in which they sort."
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                          maxItems: 10000
                          type: array
                          x-kubernetes-list-type: set
                      required:
                      - name
                      - values
                      type: object
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                  excludeStreams:
                    description: "Table names or patterns to leave out, although a\
                      \ stream's pattern matches them."
                    items:
                      type: string
                      minLength: 1
                      maxLength: 512
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: set
                  initialLoad:
                    description: "Whether to copy the rows that a table already has.\
                      \ snapshot copies them, and none delivers only later changes.\
                      \ Default: snapshot."
                    enum:
                    - none
                    - snapshot
                    type: string
                  interval:
                    description: "The time between polls in the modes incremental\
                      \ and full. Default: 1m."
                    pattern: "^[1-9][0-9]{0,4}(ms|s|m|h|d)([0-9]{1,5}(ms|s|m|h|d)){0,4}$"
                    type: string
                  maxRetainedLog:
                    description: "In mode cdc, how much log the source may retain\
                      \ for a replication slot. Beyond that, the slot is dropped,\
                      \ and a hold offers a resync. By default, only the server's\
                      \ own limit applies."
                    pattern: "^[1-9][0-9]{0,5}([.][0-9]{1,3})?(k|M|G|T|Ki|Mi|Gi|Ti)$"
                    type: string
                  mode:
                    description: How rows are read. cdc follows the source's log.
                      incremental polls for rows by a cursor column. full reads each
                      table completely. schemaOnly copies no rows. singer loads the
                      output of a Singer tap.
                    enum:
                    - cdc
                    - full
                    - incremental
                    - schemaOnly
                    - singer
                    type: string
                  parallelism:
                    description: "How many tables may be read at once, for each destination.\
                      \ Default: 2."
                    maximum: 64.0
                    minimum: 1.0
                    type: integer
                  schedule:
                    description: "A cron schedule of five fields, instead of interval."
                    pattern: "^[-0-9A-Za-z*?/,#]+( +[-0-9A-Za-z*?/,#]+){4}$"
                    type: string
                  sequences:
                    description: "Sequences to create in PostgreSQL destinations,\
                      \ which a column's defaultSql can use."
                    items:
                      properties:
                        comment:
                          description: Its comment.
                          maxLength: 4096
                          minLength: 1
                          type: string
                        name:
                          description: "Its name, as schema.name. If the destination\
                            \ has a schema, that replaces this one."
                          maxLength: 512
                          minLength: 1
                          type: string
                        numbers:
                          description: The range and the step of its numbers.
                          properties:
                            cache:
                              description: "How many numbers a session reserves at\
                                \ once. Default: 1."
                              minimum: 1.0
                              type: integer
                            cycle:
                              description: "Whether it starts over at the end. Default:\
                                \ false."
                              type: boolean
                            increment:
                              description: "The step, which may be negative. Default:\
                                \ 1."
                              type: integer
                            max:
                              description: "The highest number. Default: the type's\
                                \ highest, or -1 if it descends."
                              type: integer
                            min:
                              description: "The lowest number. Default: 1, or the\
                                \ type's lowest if it descends."
                              type: integer
                            start:
                              description: "The first number. Changing it later does\
                                \ not move the sequence. Default: min, or max if it\
                                \ descends."
                              type: integer
                          type: object
                        ownedBy:
                          description: "The column that owns the sequence. Dropping\
                            \ the column drops the sequence, as with a serial column."
                          properties:
                            column:
                              description: The column.
                              maxLength: 256
                              minLength: 1
                              type: string
                            stream:
                              description: "The table, as schema.table."
                              maxLength: 512
                              pattern: "^([^.\"]|\"[^\"]*\")+([.]([^.\"]|\"[^\"]*\"\
                                )+)?$"
                              type: string
                          required:
                          - column
                          - stream
                          type: object
                        type:
                          description: "The type of its numbers. Default: bigint."
                          enum:
                          - bigint
                          - integer
                          - smallint
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                  streams:
                    description: "The tables to read. If several entries match a table,\
                      \ an exact name takes precedence, and then the first pattern."
                    items:
                      properties:
                        checks:
                          description: Check constraints. Only in mode schemaOnly.
                          items:
                            properties:
                              comment:
                                description: Its comment.
                                maxLength: 4096
                                minLength: 1
                                type: string
                              name:
                                description: Its name.
                                maxLength: 64
                                minLength: 1
                                type: string
                              sql:
                                description: "The condition that every row must satisfy,\
                                  \ as one SQL expression."
                                maxLength: 8192
                                minLength: 1
                                type: string
                              validated:
                                description: "In PostgreSQL, whether existing rows\
                                  \ are checked when the constraint is added. Default:\
                                  \ true."
                                type: boolean
                            required:
                            - name
                            - sql
                            type: object
                          maxItems: 100
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        columns:
                          description: "Settings for individual columns. Columns that\
                            \ are not listed are delivered unchanged. If the source\
                            \ has no connectionRef, this list declares the table's\
                            \ columns."
                          items:
                            properties:
                              as:
                                description: Its name in the destinations.
                                maxLength: 256
                                minLength: 1
                                type: string
                              comment:
                                description: Its comment in the destinations.
                                maxLength: 4096
                                minLength: 1
                                type: string
                              default:
                                description: "Its default in the destination, as a\
                                  \ fixed value. For an expression, use defaultSql."
                                maxLength: 1024
                                type: string
                              defaultSql:
                                description: "Its default as one SQL expression, such\
                                  \ as now(), instead of default."
                                maxLength: 4096
                                minLength: 1
                                type: string
                              generatedSql:
                                description: One SQL expression from which the database
                                  computes it. Only in mode schemaOnly.
                                maxLength: 4096
                                minLength: 1
                                type: string
                              held:
                                description: Overrides the stream's held.
                                enum:
                                - last
                                - setNull
                                - value
                                type: string
                              heldValue:
                                description: "With held: value, the exact text of\
                                  \ the placeholder."
                                maxLength: 1024
                                type: string
                              identity:
                                description: "Whether the database numbers the rows\
                                  \ in this column, as an identity column or with\
                                  \ AUTO_INCREMENT. Only in mode schemaOnly."
                                type: boolean
                              identityOptions:
                                description: "With identity, PostgreSQL's options\
                                  \ for it."
                                properties:
                                  always:
                                    description: "Whether it is GENERATED ALWAYS,\
                                      \ so that an insert cannot supply its own value.\
                                      \ Default: false."
                                    type: boolean
                                  numbers:
                                    description: The range and the step of its numbers.
                                    properties:
                                      cache:
                                        description: "How many numbers a session reserves\
                                          \ at once. Default: 1."
                                        minimum: 1.0
                                        type: integer
                                      cycle:
                                        description: "Whether it starts over at the\
                                          \ end. Default: false."
                                        type: boolean
                                      increment:
                                        description: "The step, which may be negative.\
                                          \ Default: 1."
                                        type: integer
                                      max:
                                        description: "The highest number. Default:\
                                          \ the type's highest, or -1 if it descends."
                                        type: integer
                                      min:
                                        description: "The lowest number. Default:\
                                          \ 1, or the type's lowest if it descends."
                                        type: integer
                                      start:
                                        description: "The first number. Changing it\
                                          \ later does not move the sequence. Default:\
                                          \ min, or max if it descends."
                                        type: integer
                                    type: object
                                  sequence:
                                    description: "The name of its sequence. Default:\
                                      \ any."
                                    maxLength: 63
                                    minLength: 1
                                    type: string
                                type: object
                              mask:
                                description: Replaces its values before they are stored
                                  anywhere. A key or a cursor cannot be masked.
                                properties:
                                  keyFrom:
                                    description: "The HMAC key for a mask of type\
                                      \ hash, from a Secret."
                                    properties:
                                      secretKeyRef:
                                        description: One key of a Secret in the same
                                          namespace. A change to it is picked up.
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
                                  type:
                                    description: "redact replaces each value with\
                                      \ [redacted], and hash with its HMAC-SHA256\
                                      \ in hex digits. NULL stays NULL."
                                    enum:
                                    - hash
                                    - redact
                                    type: string
                                required:
                                - type
                                type: object
                                x-kubernetes-validations:
                                - rule: has(self.keyFrom) == (self.type == 'hash')
                                  message: "a mask of type hash needs keyFrom, and\
                                    \ one of type redact takes none"
                                  fieldPath: .keyFrom
                              name:
                                description: The column's name at the source.
                                maxLength: 256
                                minLength: 1
                                type: string
                              nullable:
                                description: "Whether it may be NULL in the destination.\
                                  \ Default: true, apart from keys."
                                type: boolean
                              previousName:
                                description: "Its former name. Set this to have a\
                                  \ rename recognised when the source cannot show\
                                  \ one, and in a declared schema."
                                maxLength: 256
                                minLength: 1
                                type: string
                              type:
                                description: "Its type, in the destination's SQL.\
                                  \ Default: the type that holds every value of the\
                                  \ source's."
                                maxLength: 256
                                minLength: 1
                                type: string
                              unmasked:
                                description: "Declares that the column is harmless,\
                                  \ if it is held because it may contain a masked\
                                  \ or excluded column's values. Default: false."
                                type: boolean
                              virtual:
                                description: "With generatedSql, whether it is computed\
                                  \ when it is read, and not stored. Default: false."
                                type: boolean
                            required:
                            - name
                            type: object
                            x-kubernetes-validations:
                            - rule: has(self.heldValue) == (has(self.held) && self.held
                                == 'value')
                              message: "held: value and heldValue go together; set\
                                \ both or neither"
                              fieldPath: .heldValue
                          maxItems: 400
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        comment:
                          description: The table's comment in the destinations.
                          maxLength: 4096
                          minLength: 1
                          type: string
                        cursor:
                          description: "In mode incremental, a column that grows whenever\
                            \ a row changes, such as updated_at."
                          maxLength: 256
                          minLength: 1
                          type: string
                        destinations:
                          description: Settings that apply to one destination only.
                          items:
                            properties:
                              name:
                                description: One of the Pipeline's destinations.
                                maxLength: 63
                                pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                                type: string
                              partitionBy:
                                description: "Overrides partitionBy in that destination,\
                                  \ which must be of type iceberg."
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                maxItems: 16
                                type: array
                                x-kubernetes-list-type: set
                              table:
                                description: The table's name in that destination.
                                maxLength: 256
                                minLength: 1
                                type: string
                              typeChanges:
                                description: Overrides typeChanges for this stream
                                  in that destination.
                                enum:
                                - allow
                                - refuse
                                - withoutRewrite
                                type: string
                            required:
                            - name
                            type: object
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        excludeColumns:
                          description: Columns that are not delivered. An exclusion
                            follows its column through a rename.
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                          maxItems: 1600
                          type: array
                          x-kubernetes-list-type: set
                        foreignKeys:
                          description: Foreign keys. Only in mode schemaOnly.
                          items:
                            properties:
                              columns:
                                description: The columns that refer to another row.
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                maxItems: 32
                                minItems: 1
                                type: array
                                x-kubernetes-list-type: set
                              comment:
                                description: Its comment.
                                maxLength: 4096
                                minLength: 1
                                type: string
                              deferrable:
                                description: "In PostgreSQL, whether the check can\
                                  \ wait until the commit. deferred waits by default,\
                                  \ and immediate only if a transaction asks. Default:\
                                  \ notDeferrable."
                                enum:
                                - deferred
                                - immediate
                                - notDeferrable
                                type: string
                              matchFull:
                                description: "In PostgreSQL, whether it is MATCH FULL,\
                                  \ so that either all its columns are NULL or none\
                                  \ is. Default: false."
                                type: boolean
                              name:
                                description: Its name.
                                maxLength: 64
                                minLength: 1
                                type: string
                              onDelete:
                                description: "What happens to a row when its parent\
                                  \ row is deleted. Default: noAction."
                                enum:
                                - cascade
                                - noAction
                                - restrict
                                - setDefault
                                - setNull
                                type: string
                              onUpdate:
                                description: "What happens to a row when its parent's\
                                  \ key changes. Default: noAction."
                                enum:
                                - cascade
                                - noAction
                                - restrict
                                - setDefault
                                - setNull
                                type: string
                              references:
                                description: The table and the columns that the foreign
                                  key refers to.
                                properties:
                                  columns:
                                    description: "That table's key, or other unique\
                                      \ columns of it."
                                    items:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                    maxItems: 32
                                    minItems: 1
                                    type: array
                                    x-kubernetes-list-type: set
                                  stream:
                                    description: "One of the Pipeline's tables, as\
                                      \ schema.table."
                                    maxLength: 512
                                    pattern: "^([^.\"]|\"[^\"]*\")+([.]([^.\"]|\"\
                                      [^\"]*\")+)?$"
                                    type: string
                                required:
                                - columns
                                - stream
                                type: object
                              validated:
                                description: "In PostgreSQL, whether existing rows\
                                  \ are checked when the constraint is added. Default:\
                                  \ true."
                                type: boolean
                            required:
                            - columns
                            - name
                            - references
                            type: object
                          maxItems: 100
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        fullWithoutKey:
                          description: "In mode cdc, whether the stream's tables that\
                            \ have no key are read in mode full, which needs no replica\
                            \ identity. Default: false."
                          type: boolean
                        groups:
                          description: "Lists of columns that are held and released\
                            \ together, such as [[amount, currency]]."
                          items:
                            items:
                              type: string
                            type: array
                            minItems: 1
                            maxItems: 64
                          maxItems: 64
                          type: array
                        held:
                          description: "The placeholder that a cell shows while its\
                            \ value is held. setNull shows NULL, value shows heldValue,\
                            \ and last keeps the previous value. Default: setNull."
                          enum:
                          - last
                          - setNull
                          - value
                          type: string
                        heldValue:
                          description: "With held: value, the exact text of the placeholder."
                          maxLength: 1024
                          type: string
                        includeColumns:
                          description: The only columns to deliver.
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                          maxItems: 1600
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        indexes:
                          description: Indexes and unique constraints for the table
                            in the destinations.
                          items:
                            properties:
                              columns:
                                description: "The columns to index, by their names\
                                  \ at the source."
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                maxItems: 32
                                type: array
                                x-kubernetes-list-type: set
                              comment:
                                description: Its comment.
                                maxLength: 4096
                                minLength: 1
                                type: string
                              constraint:
                                description: "With unique, whether PostgreSQL has\
                                  \ it as a UNIQUE constraint, which takes plain columns\
                                  \ only. Default: false."
                                type: boolean
                              deferrable:
                                description: "With constraint, whether the check can\
                                  \ wait until the commit. deferred waits by default,\
                                  \ and immediate only if a transaction asks. Default:\
                                  \ notDeferrable."
                                enum:
                                - deferred
                                - immediate
                                - notDeferrable
                                type: string
                              include:
                                description: Columns that it stores but does not search.
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                maxItems: 32
                                type: array
                                x-kubernetes-list-type: set
                              method:
                                description: "The index method, such as gin, gist\
                                  \ or brin, or in MySQL fulltext or spatial. Default:\
                                  \ btree."
                                maxLength: 63
                                minLength: 1
                                type: string
                              name:
                                description: Its name in the destinations.
                                maxLength: 64
                                minLength: 1
                                type: string
                              nullsNotDistinct:
                                description: "With unique, whether NULLs count as\
                                  \ equal. Default: false."
                                type: boolean
                              parts:
                                description: "Use this instead of columns if a column\
                                  \ needs a sort order, an expression or another option."
                                items:
                                  properties:
                                    collation:
                                      description: "Its collation, as a name or schema.name."
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    column:
                                      description: "A column, by its name at the source."
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    expressionSql:
                                      description: "One SQL expression, instead of\
                                        \ column."
                                      maxLength: 4096
                                      minLength: 1
                                      type: string
                                    length:
                                      description: "In MySQL, how many leading characters\
                                        \ are indexed. Default: all."
                                      maximum: 3072.0
                                      minimum: 1.0
                                      type: integer
                                    nulls:
                                      description: "Where NULLs go. Default: last,\
                                        \ or first with order: desc."
                                      enum:
                                      - first
                                      - last
                                      type: string
                                    operatorClass:
                                      description: "Its operator class, as a name\
                                        \ or schema.name."
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    order:
                                      description: "The sort order. Default: asc."
                                      enum:
                                      - asc
                                      - desc
                                      type: string
                                  type: object
                                maxItems: 32
                                type: array
                              storage:
                                additionalProperties:
                                  type: string
                                description: "Storage parameters, such as fillfactor:\
                                  \ \"70\"."
                                type: object
                              unique:
                                description: "Whether the index is unique. Default:\
                                  \ false."
                                type: boolean
                              whereSql:
                                description: One SQL expression. Only the rows for
                                  which it is true are indexed.
                                maxLength: 4096
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                          maxItems: 100
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        key:
                          description: "The columns that identify a row. Default:\
                            \ the source's primary key."
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: set
                        keyName:
                          description: "In PostgreSQL, the name of the primary key.\
                            \ Default: any."
                          maxLength: 63
                          minLength: 1
                          type: string
                        lookback:
                          description: "With a date or time cursor, how far back each\
                            \ poll reads again to find late commits. Default: 0s."
                          pattern: "^([0-9]{1,5}(ms|s|m|h|d)){1,5}$"
                          type: string
                        mode:
                          description: Overrides the source's mode.
                          enum:
                          - cdc
                          - full
                          - incremental
                          - schemaOnly
                          - singer
                          type: string
                        name:
                          description: "The table as schema.table, or a pattern such\
                            \ as sales.*, which also selects tables that are created\
                            \ later. A view is selected only by its exact name, in\
                            \ mode full or incremental. In mode singer, it is the\
                            \ tap's name for the stream, or a pattern such as *. Names\
                            \ are case-sensitive. Put double quotes around a name\
                            \ that contains a dot."
                          maxLength: 512
                          pattern: "^([^.\"]|\"[^\"]*\")+([.]([^.\"]|\"[^\"]*\")+)?$"
                          type: string
                        partitionBy:
                          description: "How Iceberg destinations partition the table:\
                            \ source columns, or year(c), month(c), day(c), hour(c),\
                            \ \"bucket(16, c)\" or \"truncate(10, c)\". [] removes\
                            \ a table's partitioning. Default: it stays as it is."
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        quarantine:
                          description: "Whether a value that does not fit holds its\
                            \ cell or its whole row. Default: cell where there is\
                            \ a key, otherwise row."
                          enum:
                          - cell
                          - row
                          type: string
                        rows:
                          description: "The rows of a small lookup table. Each maps\
                            \ column names to values, and must include the key. Other\
                            \ rows, and columns that a row omits, are left alone.\
                            \ Only in mode schemaOnly."
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          maxItems: 1000
                          type: array
                        schemaPolicy:
                          description: Overrides the Pipeline's schemaPolicy.
                          enum:
                          - accept
                          - block
                          - ignore
                          - quarantine
                          - version
                          type: string
                        suspend:
                          description: Pauses this stream. Requested releases stay
                            Pending until it resumes.
                          type: boolean
                        table:
                          description: "The table's name in the destinations. Default:\
                            \ its name at the source."
                          maxLength: 256
                          minLength: 1
                          type: string
                        tableTemplate:
                          description: Overrides the destinations' tableTemplate.
                          maxLength: 256
                          minLength: 1
                          type: string
                        typeChanges:
                          description: Overrides the destinations' typeChanges.
                          enum:
                          - allow
                          - refuse
                          - withoutRewrite
                          type: string
                        where:
                          description: "A CEL condition that selects the rows to deliver,\
                            \ such as row.region == 'eu'. A row that stops matching\
                            \ is deleted. By default, all rows are delivered."
                          maxLength: 4096
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - rule: '!has(self.lookback) || has(self.cursor)'
                        message: lookback needs cursor; set that or remove lookback
                        fieldPath: .lookback
                      - rule: '!has(self.includeColumns) || !has(self.excludeColumns)'
                        message: "set includeColumns or excludeColumns, not both"
                        fieldPath: .excludeColumns
                      - rule: has(self.heldValue) == (has(self.held) && self.held
                          == 'value')
                        message: "held: value and heldValue go together; set both\
                          \ or neither"
                        fieldPath: .heldValue
                      - rule: "!has(self.key) || !has(self.columns) || self.columns.all(c,\
                          \ !has(c.mask) || !(c.name in self.key))"
                        message: "a key column cannot be masked, as rows are found\
                          \ by it; remove the mask"
                        fieldPath: .columns
                      - rule: "!has(self.cursor) || !has(self.columns) || self.columns.all(c,\
                          \ !has(c.mask) || !(c.name in [self.cursor]))"
                        message: "the cursor cannot be masked, as its value is saved;\
                          \ remove the mask"
                        fieldPath: .columns
                    maxItems: 500
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                  timeZone:
                    description: "The schedule's time zone, such as Europe/Paris.\
                      \ Default: UTC."
                    maxLength: 64
                    minLength: 1
                    type: string
                  trustEndOfInput:
                    description: "In mode singer, whether the end of a pipe proves\
                      \ that the tap finished. If it is true, a tap that crashes can\
                      \ remove the rows that it had not sent yet. If it is false,\
                      \ such a removal is held. Default: false."
                    type: boolean
                  views:
                    description: Views to create in the destinations. List each view
                      after the views that it reads.
                    items:
                      properties:
                        comment:
                          description: Its comment.
                          maxLength: 4096
                          minLength: 1
                          type: string
                        indexes:
                          description: "With materialized, its indexes."
                          items:
                            properties:
                              columns:
                                description: "The columns to index, by their names\
                                  \ at the source."
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                maxItems: 32
                                type: array
                                x-kubernetes-list-type: set
                              comment:
                                description: Its comment.
                                maxLength: 4096
                                minLength: 1
                                type: string
                              constraint:
                                description: "With unique, whether PostgreSQL has\
                                  \ it as a UNIQUE constraint, which takes plain columns\
                                  \ only. Default: false."
                                type: boolean
                              deferrable:
                                description: "With constraint, whether the check can\
                                  \ wait until the commit. deferred waits by default,\
                                  \ and immediate only if a transaction asks. Default:\
                                  \ notDeferrable."
                                enum:
                                - deferred
                                - immediate
                                - notDeferrable
                                type: string
                              include:
                                description: Columns that it stores but does not search.
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                maxItems: 32
                                type: array
                                x-kubernetes-list-type: set
                              method:
                                description: "The index method, such as gin, gist\
                                  \ or brin, or in MySQL fulltext or spatial. Default:\
                                  \ btree."
                                maxLength: 63
                                minLength: 1
                                type: string
                              name:
                                description: Its name in the destinations.
                                maxLength: 64
                                minLength: 1
                                type: string
                              nullsNotDistinct:
                                description: "With unique, whether NULLs count as\
                                  \ equal. Default: false."
                                type: boolean
                              parts:
                                description: "Use this instead of columns if a column\
                                  \ needs a sort order, an expression or another option."
                                items:
                                  properties:
                                    collation:
                                      description: "Its collation, as a name or schema.name."
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    column:
                                      description: "A column, by its name at the source."
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    expressionSql:
                                      description: "One SQL expression, instead of\
                                        \ column."
                                      maxLength: 4096
                                      minLength: 1
                                      type: string
                                    length:
                                      description: "In MySQL, how many leading characters\
                                        \ are indexed. Default: all."
                                      maximum: 3072.0
                                      minimum: 1.0
                                      type: integer
                                    nulls:
                                      description: "Where NULLs go. Default: last,\
                                        \ or first with order: desc."
                                      enum:
                                      - first
                                      - last
                                      type: string
                                    operatorClass:
                                      description: "Its operator class, as a name\
                                        \ or schema.name."
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    order:
                                      description: "The sort order. Default: asc."
                                      enum:
                                      - asc
                                      - desc
                                      type: string
                                  type: object
                                maxItems: 32
                                type: array
                              storage:
                                additionalProperties:
                                  type: string
                                description: "Storage parameters, such as fillfactor:\
                                  \ \"70\"."
                                type: object
                              unique:
                                description: "Whether the index is unique. Default:\
                                  \ false."
                                type: boolean
                              whereSql:
                                description: One SQL expression. Only the rows for
                                  which it is true are indexed.
                                maxLength: 4096
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                          maxItems: 100
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                        materialized:
                          description: "In PostgreSQL, whether its rows are stored.\
                            \ They are computed once, and refreshing them is up to\
                            \ you. Default: false."
                          type: boolean
                        name:
                          description: "Its name, as schema.name. If the destination\
                            \ has a schema, that replaces this one."
                          maxLength: 512
                          minLength: 1
                          type: string
                        options:
                          additionalProperties:
                            type: string
                          description: "Options such as security_invoker: \"true\"\
                            ."
                          type: object
                        sql:
                          description: One query on the destination's tables. A name
                            with no schema is looked for in the view's own.
                          maxLength: 65536
                          minLength: 1
                          type: string
                      required:
                      - name
                      - sql
                      type: object
                    maxItems: 500
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                required:
                - mode
                - streams
                type: object
                x-kubernetes-validations:
                - rule: '!has(self.interval) || !has(self.schedule)'
                  message: "set interval or schedule, not both"
                  fieldPath: .schedule
                - rule: '!has(self.timeZone) || has(self.schedule)'
                  message: timeZone needs schedule; set that or remove timeZone
                  fieldPath: .timeZone
                - rule: '!has(self.excludeStreams) || has(self.connectionRef) || self.mode
                    == ''singer'''
                  message: excludeStreams needs connectionRef; set that or remove
                    excludeStreams
                  fieldPath: .excludeStreams
                - rule: "self.streams.all(s, self.mode == 'singer' || s.name.contains('.'))"
                  message: "a stream's name needs its schema, as in sales.orders or\
                    \ sales.*"
                  fieldPath: .streams
                - rule: "has(self.connectionRef) || !self.streams.exists(s, (has(s.mode)\
                    \ ? s.mode : self.mode) in ['cdc', 'incremental', 'full'])"
                  message: "connectionRef is required, unless every stream is in mode\
                    \ schemaOnly or singer"
                  fieldPath: .connectionRef
                - rule: "!has(self.interval) || self.streams.exists(s, (has(s.mode)\
                    \ ? s.mode : self.mode) in ['incremental', 'full'])"
                  message: "interval is for streams in mode incremental or full, and\
                    \ there is none; remove it"
                  fieldPath: .interval
                - rule: "!has(self.schedule) || self.streams.exists(s, (has(s.mode)\
                    \ ? s.mode : self.mode) in ['incremental', 'full'])"
                  message: "schedule is for streams in mode incremental or full, and\
                    \ there is none; remove it"
                  fieldPath: .schedule
                - rule: "!has(self.maxRetainedLog) || self.streams.exists(s, (has(s.mode)\
                    \ ? s.mode : self.mode) in ['cdc'])"
                  message: "maxRetainedLog is for streams in mode cdc, and there is\
                    \ none; remove it"
                  fieldPath: .maxRetainedLog
                - rule: "!has(self.initialLoad) || self.streams.exists(s, (has(s.mode)\
                    \ ? s.mode : self.mode) in ['cdc', 'incremental'])"
                  message: "initialLoad is for streams in mode cdc or incremental,\
                    \ and there is none; remove it"
                  fieldPath: .initialLoad
                - rule: "!has(self.parallelism) || self.streams.exists(s, (has(s.mode)\
                    \ ? s.mode : self.mode) in ['cdc', 'incremental', 'full'])"
                  message: "parallelism is for streams in mode cdc or incremental\
                    \ or full, and there is none; remove it"
                  fieldPath: .parallelism
                - rule: "self.streams.all(s, has(s.cursor) || (has(s.mode) ? s.mode\
                    \ : self.mode) != 'incremental')"
                  message: "each stream in mode incremental needs a cursor, such as\
                    \ updated_at"
                  fieldPath: .streams
                - rule: "self.streams.all(s, !has(s.cursor) || (has(s.mode) ? s.mode\
                    \ : self.mode) == 'incremental')"
                  message: cursor is for mode incremental; remove it or change the
                    mode
                  fieldPath: .streams
                - rule: "self.streams.all(s, has(self.connectionRef) || (has(s.mode)\
                    \ ? s.mode : self.mode) != 'schemaOnly' || (has(s.columns) &&\
                    \ size(s.columns) > 0 && s.columns.all(c, has(c.type))))"
                  message: "with no connectionRef, each stream declares its columns,\
                    \ each with a type"
                  fieldPath: .streams
                - rule: self.mode != 'singer' || !has(self.connectionRef)
                  message: mode singer takes its rows from a tap; remove connectionRef
                  fieldPath: .connectionRef
                - rule: "self.streams.all(s, !has(s.mode) || (s.mode == 'singer')\
                    \ == (self.mode == 'singer'))"
                  message: "mode singer is for a whole source; remove the stream's\
                    \ mode, or give it a Pipeline of its own"
                  fieldPath: .streams
              suspend:
                description: Pauses the Pipeline. Requested releases stay Pending
                  until it resumes.
                type: boolean
              verify:
                description: "Makes the operator compare each destination with the\
                  \ source on a schedule, while replication continues. The condition\
                  \ Verified has the result."
                properties:
                  schedule:
                    description: A cron schedule of five fields.
                    pattern: "^[-0-9A-Za-z*?/,#]+( +[-0-9A-Za-z*?/,#]+){4}$"
                    type: string
                  timeZone:
                    description: "The schedule's time zone, such as Europe/Paris.\
                      \ Default: UTC."
                    maxLength: 64
                    minLength: 1
                    type: string
                required:
                - schedule
                type: object
            required:
            - destinations
            - source
            type: object
            description: What you ask for.
            x-kubernetes-validations:
            - rule: self.source.mode != 'singer' || !has(self.runner)
              message: in mode singer the process that a tap is piped into does the
                work; remove runner
              fieldPath: .runner
            - rule: "self.source.mode != 'singer' || self.destinations.all(d, !has(d.backfill)\
                \ || d.backfill != true)"
              message: "backfill: true is not for mode singer, where a tap cannot\
                \ be asked for rows; remove it"
              fieldPath: .destinations
            - rule: "self.source.mode != 'singer' || self.destinations.all(d, !has(d.existingTables)\
                \ || d.existingTables != 'replace')"
              message: "existingTables: replace is not for mode singer, where a tap\
                \ cannot be asked for rows; remove it"
              fieldPath: .destinations
            - rule: "self.source.mode != 'singer' || self.destinations.all(d, !has(d.truncates)\
                \ || d.truncates != 'hold')"
              message: "truncates: hold is not for mode singer, where a new version's\
                \ rows replace the old or leave them; remove it"
              fieldPath: .destinations
          status:
            properties:
              behindSince:
                description: The time of the oldest change that may be missing from
                  a destination. The time since then is the lag. It is absent while
                  every destination is in step.
                type: string
              captures:
                description: The replication slots that the operator must clean up.
                items:
                  properties:
                    connection:
                      description: The Connection of the source.
                      type: string
                    destination:
                      description: The destination that reads it.
                      type: string
                    name:
                      description: The name of the slot and of the publication.
                      type: string
                    type:
                      description: The kind of database.
                      type: string
                    unusedSince:
                      description: "When the slot stopped being needed. From then\
                        \ on, the operator tries to drop it until its cleanup timeout\
                        \ has passed."
                      type: string
                  type: object
                type: array
              conditions:
                description: "Ready, Reconciling, Stalled and Held, and with spec.verify\
                  \ also Verified."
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
              destinations:
                description: The status of each destination.
                items:
                  properties:
                    behindSince:
                      description: The time of the oldest change that may be missing
                        from this destination. It is absent while the destination
                        is in step.
                      type: string
                    database:
                      description: A digest of the address of its state store. Another
                        Pipeline with the same id may not use that database.
                      type: string
                    lagging:
                      description: "The streams that are furthest behind, up to 20."
                      items:
                        properties:
                          behindSince:
                            description: The time of the oldest change that may be
                              missing from this table.
                            type: string
                          state:
                            description: "Flowing, Loading, Held or Stalled."
                            type: string
                          stream:
                            description: The source table.
                            type: string
                        type: object
                      type: array
                    lastEvent:
                      description: The last entry of its history that became an Event.
                      type: string
                    name:
                      description: The destination's name.
                      type: string
                    streams:
                      description: How many tables it has.
                      type: integer
                  type: object
                type: array
              holds:
                description: "The names of the open holds, up to 50."
                items:
                  type: string
                type: array
              lastHandledSync:
                description: The last value of the annotation schemahold.dev/sync
                  whose sync has ended.
                type: string
              lastSync:
                description: "When the Pipeline last changed a row or a table in any\
                  \ destination. While changes go on, it is updated once a minute.\
                  \ It says nothing of a single table: behindSince shows whether one\
                  \ is stale."
                type: string
              lastSyncFailure:
                description: "Why that sync did not reach every table, if it did not."
                type: string
              lastVerified:
                description: When the last scheduled verification ended.
                type: string
              observedGeneration:
                default: -1
                description: The generation of the spec that this status describes.
                type: integer
              openHolds:
                description: How many holds are open.
                type: integer
              recentChanges:
                description: "The latest schema changes and decisions, newest first."
                items:
                  properties:
                    at:
                      description: When it happened.
                      type: string
                    destination:
                      description: The destination in which it happened.
                      type: string
                    kind:
                      description: "What kind of thing happened, such as SchemaChanged."
                      type: string
                    message:
                      description: What happened.
                      type: string
                    stream:
                      description: The source table.
                      type: string
                  type: object
                type: array
              releases:
                description: The state of each entry in spec.releases.
                items:
                  properties:
                    holds:
                      description: "The holds that it named or matched, up to 20."
                      items:
                        type: string
                      type: array
                    message:
                      description: An explanation of the state.
                      type: string
                    name:
                      description: The entry's name.
                      type: string
                    state:
                      description: "Unmatched, Expired, or the state of its hold.\
                        \ With several holds, it is the state of the one that most\
                        \ needs attention."
                      type: string
                  type: object
                type: array
              warnings:
                description: Warnings about things that work now but may need your
                  attention.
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
        description: "Replicates tables from a source into one or more destinations,\
          \ including their schema changes. Anything that it cannot deliver exactly\
          \ becomes a SchemaHold."
        required:
        - spec
        x-kubernetes-validations:
        - rule: size(self.metadata.name) <= 63
          message: "a Pipeline's name may have at most 63 characters, as it labels\
            \ the holds"
        - rule: "(has(self.spec.id) ? self.spec.id : self.metadata.name) == (has(oldSelf.spec.id)\
            \ ? oldSelf.spec.id : self.metadata.name)"
          message: "id cannot change, as the destinations keep their records under\
            \ it; it defaults to the name"
          fieldPath: .spec.id
    served: true
    storage: true
    subresources:
      status: {}
