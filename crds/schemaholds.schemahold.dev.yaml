# Generated from operator/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schemaholds.schemahold.dev
spec:
  group: schemahold.dev
  names:
    kind: SchemaHold
    categories:
    - schemahold-all
    plural: schemaholds
    shortNames:
    - hold
    - holds
    singular: schemahold
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pipeline
      name: Pipeline
      priority: 0
      type: string
    - jsonPath: .spec.destination
      name: Destination
      priority: 0
      type: string
    - jsonPath: .spec.stream
      name: Stream
      priority: 0
      type: string
    - jsonPath: ".spec.changes[0].column"
      name: Column
      priority: 0
      type: string
    - jsonPath: ".spec.changes[0].kind"
      name: Change
      priority: 0
      type: string
    - jsonPath: .status.state
      name: State
      priority: 0
      type: string
    - jsonPath: .status.heldValues
      name: Held
      priority: 0
      type: integer
    - jsonPath: .status.message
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
              changes:
                description: The changes that are held. A list that is too long ends
                  with an entry of the kind More.
                items:
                  properties:
                    column:
                      description: "The source column, if the change is to one."
                      type: string
                    from:
                      description: "The type, name or key before."
                      type: string
                    kind:
                      description: "The kind of change, such as TypeWidened."
                      type: string
                    to:
                      description: "The type, name or key after."
                      type: string
                  required:
                  - kind
                  type: object
                maxItems: 2000
                type: array
              destination:
                description: The destination that the hold belongs to. Each destination
                  has its own holds.
                maxLength: 63
                type: string
              pipeline:
                description: The Pipeline that the hold belongs to.
                maxLength: 253
                type: string
              release:
                description: Your decision. It runs once. Change any field to send
                  the request again.
                properties:
                  action:
                    description: One of the actions in status.options. apply runs
                      the SQL shown and delivers the held values. restore delivers
                      them without DDL. newVersion sends them to a new column. replaceColumn
                      renames the old column and fills a new one from the source.
                      resync rebuilds the table from the source. discard drops the
                      held values.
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
                  plan:
                    description: The status.plan that you reviewed. The request is
                      refused if the plan has changed since.
                    maxLength: 64
                    type: string
                  reason:
                    description: "The reason for the decision, which the history records."
                    maxLength: 1024
                    type: string
                  request:
                    description: Any text. Change it to send the request again after
                      a refusal.
                    maxLength: 256
                    type: string
                required:
                - action
                type: object
              scope:
                description: How much the hold keeps back. Everything else keeps replicating.
                enum:
                - Cell
                - Column
                - Object
                - Pipeline
                - Row
                - Table
                type: string
              stream:
                description: The source table. A hold on the whole pipeline has none.
                maxLength: 2048
                type: string
            required:
            - destination
            - pipeline
            - scope
            type: object
            description: "What is held, and the decision on it."
            x-kubernetes-validations:
            - rule: "self.pipeline == oldSelf.pipeline && self.destination == oldSelf.destination\
                \ && self.scope == oldSelf.scope && (has(self.stream) ? has(oldSelf.stream)\
                \ && self.stream == oldSelf.stream : !has(oldSelf.stream)) && (has(self.changes)\
                \ ? has(oldSelf.changes) && self.changes == oldSelf.changes : !has(oldSelf.changes))"
              message: "a hold's spec cannot change, apart from release"
          status:
            properties:
              answered:
                description: Fingerprints of the requests that were carried out or
                  refused.
                items:
                  type: string
                type: array
              closedAt:
                description: When it closed. The object is removed a day later.
                type: string
              conditions:
                description: Held and Released.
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
              heldValues:
                description: "The number of held values. For a hold on a table, it\
                  \ is the number of queued changes."
                type: integer
              message:
                description: "What happened, and why it is held."
                type: string
              observedGeneration:
                default: -1
                description: The generation of the spec that this status describes.
                type: integer
              openedAt:
                description: When the hold opened.
                type: string
              options:
                description: "The actions that can work for this hold, the recommended\
                  \ one first."
                items:
                  properties:
                    action:
                      description: The action's name.
                      enum:
                      - apply
                      - discard
                      - newVersion
                      - replaceColumn
                      - restore
                      - resync
                      type: string
                    command:
                      description: A command that requests this action. It also works
                        after a refusal.
                      type: string
                    effect:
                      description: What the action does.
                      type: string
                    hazards:
                      description: The action's costs and risks.
                      items:
                        properties:
                          code:
                            description: "The kind of hazard, such as RewritesTable."
                            type: string
                          message:
                            description: "The details, such as the size of the table."
                            type: string
                        required:
                        - code
                        - message
                        type: object
                      type: array
                    sql:
                      description: "The statements that the action would run. No others\
                        \ will run, unless a final comment says that some were omitted\
                        \ for lack of space."
                      items:
                        type: string
                      type: array
                  required:
                  - action
                  type: object
                type: array
              outcome:
                description: "Why the last request was refused, why it waits, or how\
                  \ the hold ended."
                type: string
              plan:
                description: A digest of the options' SQL. Name it in a request to
                  approve exactly this SQL.
                type: string
              request:
                description: The latest request.
                properties:
                  action:
                    description: One of the actions in status.options. apply runs
                      the SQL shown and delivers the held values. restore delivers
                      them without DDL. newVersion sends them to a new column. replaceColumn
                      renames the old column and fills a new one from the source.
                      resync rebuilds the table from the source. discard drops the
                      held values.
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
                  plan:
                    description: The status.plan that you reviewed. The request is
                      refused if the plan has changed since.
                    maxLength: 64
                    type: string
                  reason:
                    description: "The reason for the decision, which the history records."
                    maxLength: 1024
                    type: string
                  request:
                    description: Any text. Change it to send the request again after
                      a refusal.
                    maxLength: 256
                    type: string
                required:
                - action
                type: object
              route:
                description: "How the latest request arrived: annotation, patch, command\
                  \ or git:NAME."
                type: string
              state:
                description: "Held waits for a decision. Pending has a request that\
                  \ has not run yet, and Releasing is carrying one out. Refused needs\
                  \ a new request. In the other states, the hold is closed."
                enum:
                - Discarded
                - Held
                - Pending
                - Refused
                - Released
                - Releasing
                - Superseded
                type: string
            type: object
            description: What the operator has seen.
            default:
              observedGeneration: -1
          metadata:
            type: object
        type: object
        description: "Shows a schema change, or a set of values, that waits for a\
          \ person to decide what to do. The hold itself is in the state store, so\
          \ deleting this resource loses nothing. To decide, set the annotation schemahold.dev/release\
          \ or the field spec.release."
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
