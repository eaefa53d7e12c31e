# Generated from operator/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pipelinevaluequeries.schemahold.dev
spec:
  group: schemahold.dev
  names:
    kind: PipelineValueQuery
    plural: pipelinevaluequeries
    shortNames:
    - shvalues
    singular: pipelinevaluequery
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pipeline
      name: Pipeline
      priority: 0
      type: string
    - jsonPath: .spec.type
      name: Type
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
              after:
                description: "For the type held, where to continue. Use the value\
                  \ of next in the previous answer."
                maxLength: 512
                minLength: 1
                type: string
              destination:
                description: Its destination. It may be left out when there is only
                  one.
                maxLength: 63
                minLength: 1
                type: string
              hold:
                description: "For the type held, the name of the SchemaHold."
                maxLength: 253
                minLength: 1
                type: string
              pipeline:
                description: "The Pipeline, in the same namespace."
                maxLength: 63
                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                type: string
              publicKey:
                description: "The key for which the answer is encrypted: a public\
                  \ JSON Web Key on the curve P-256."
                maxLength: 1024
                minLength: 1
                type: string
              streams:
                description: "For verify, only the streams that match one of these\
                  \ patterns."
                items:
                  type: string
                  minLength: 1
                  maxLength: 512
                maxItems: 200
                type: array
                x-kubernetes-list-type: set
              ttlSecondsAfterFinished:
                description: "The operator deletes the resource this many seconds\
                  \ after it has finished. Default: never."
                minimum: 0.0
                type: integer
              type:
                description: "What to ask for. held gives the values that a hold keeps\
                  \ back, and verify gives the keys of the rows that differ."
                enum:
                - held
                - verify
                type: string
            required:
            - pipeline
            - publicKey
            - type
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
        description: "Asks the operator for the values that a hold keeps back, or\
          \ for the keys of rows that differ. Anyone who may create this resource\
          \ can see those values."
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
