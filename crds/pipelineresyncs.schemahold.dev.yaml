# Generated from operator/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pipelineresyncs.schemahold.dev
spec:
  group: schemahold.dev
  names:
    kind: PipelineResync
    plural: pipelineresyncs
    shortNames:
    - shresync
    singular: pipelineresync
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pipeline
      name: Pipeline
      priority: 0
      type: string
    - jsonPath: .spec.stream
      name: Stream
      priority: 0
      type: string
    - jsonPath: .status.state
      name: State
      priority: 0
      type: string
    - jsonPath: .status.message
      name: Message
      priority: 0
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
              columns:
                description: Only these source columns.
                items:
                  type: string
                  minLength: 1
                  maxLength: 512
                maxItems: 1600
                type: array
                x-kubernetes-list-type: set
              destination:
                description: Its destination. It may be left out when there is only
                  one.
                maxLength: 63
                minLength: 1
                type: string
              pipeline:
                description: "The Pipeline, in the same namespace."
                maxLength: 63
                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                type: string
              range:
                description: "Only the rows between two values, both included."
                properties:
                  column:
                    description: The source column.
                    maxLength: 512
                    minLength: 1
                    type: string
                  from:
                    description: "The lowest value. Default: no bound."
                    maxLength: 4096
                    minLength: 1
                    type: string
                  to:
                    description: "The highest value. Default: no bound."
                    maxLength: 4096
                    minLength: 1
                    type: string
                required:
                - column
                type: object
              stream:
                description: "The source table, as schema.table."
                maxLength: 512
                minLength: 1
                type: string
              ttlSecondsAfterFinished:
                description: "The operator deletes the resource this many seconds\
                  \ after it has finished. Default: never."
                minimum: 0.0
                type: integer
            required:
            - pipeline
            - stream
            type: object
            description: What you ask for.
          status:
            properties:
              finishedAt:
                description: When it ended.
                type: string
              message:
                description: "A summary of the answer, or the reason why there is\
                  \ none."
                type: string
              observedGeneration:
                default: -1
                description: The generation of the spec that this answers. A changed
                  spec is answered again.
                type: integer
              result:
                description: "The whole answer, which the command reads. It is gzip-compressed\
                  \ JSON, in base64, or in a JWE for a PipelineValueQuery."
                type: string
              state:
                description: The request's progress. It is absent until the operator
                  has seen the request.
                enum:
                - Failed
                - Running
                - Succeeded
                type: string
            type: object
            description: What the operator has seen.
            default:
              observedGeneration: -1
          metadata:
            type: object
        type: object
        description: "Asks the operator to read a table from the source again, once.\
          \ A resync of a whole table rebuilds it with the source's current columns,\
          \ which removes kept columns and column versions."
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
