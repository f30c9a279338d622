# The JSON Schema of a spec file.
type: object
additionalProperties: false
properties:
  description: { $ref: "#/$defs/text" }
  x-eras: { $ref: "#/$defs/eras" }
  x-extension: { type: string }
  x-feature: { type: string }
  x-local: { type: boolean }
  $defs:
    type: object
    propertyNames: { $ref: "#/$defs/typeName" }
    additionalProperties: { $ref: "#/$defs/schema", type: object, required: [description] }
  operations:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description, method, params, result]
      properties:
        description: { $ref: "#/$defs/text" }
        method: { $ref: "#/$defs/method" }
        params: { type: string }
        result: { type: string }
        eras: { $ref: "#/$defs/eras" }
        otherwise: { type: string }
        surface: { enum: [public, runtime, none] }
        extension: { type: string }
        needs: { type: string }
        nameHeader: { type: string }
        interim: { type: array, items: { enum: [input_required, task] } }
        repeatable: { type: boolean }
        cacheable: { type: boolean }
        cache:
          type: object
          additionalProperties: false
          required: [clearedBy]
          properties: { option: { type: string }, clearedBy: { $ref: "#/$defs/strings" } }
        timeout: { type: string }
        paging:
          type: object
          additionalProperties: false
          required: [items, description]
          properties: { items: { $ref: "#/$defs/name" }, description: { $ref: "#/$defs/text" } }
  serverRequests:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [method, params, result]
      properties: { method: { $ref: "#/$defs/method" }, params: { type: string }, result: { type: string } }
  notifications:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [method, from, params]
      properties:
        method: { $ref: "#/$defs/method" }
        from: { enum: [client, server, both] }
        params: { type: string }
        eras: { $ref: "#/$defs/eras" }
        extension: { type: string }
        callback:
          type: object
          additionalProperties: false
          required: [name, description]
          properties:
            { name: { $ref: "#/$defs/name" }, description: { $ref: "#/$defs/text" }, filter: { type: string } }
  options:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description, type]
      properties:
        description: { $ref: "#/$defs/text" }
        type: { type: string }
        default: { type: [string, integer, boolean] }
        feature: { type: string }
        unless: { type: string }
  handlers:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description, params, result]
      properties:
        description: { $ref: "#/$defs/text" }
        params: { type: string }
        result: { type: string }
        feature: { type: string }
  nativeOptions: { $ref: "#/properties/callbacks" }
  callbacks:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description]
      properties: { description: { $ref: "#/$defs/text" } }
  constants:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [value, description]
      properties:
        value: { type: [string, integer, array], items: { type: string } }
        unit: { const: ms }
        description: { $ref: "#/$defs/text" }
  rpcCodes:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [code]
      properties: { code: { type: integer }, eras: { $ref: "#/$defs/eras" }, data: { type: string } }
  errorKinds:
    type: object
    propertyNames: { pattern: "^[a-z]+(_[a-z]+)*$" }
    additionalProperties: { $ref: "#/$defs/text" }
  messages:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [text]
      properties: { kind: { type: string }, text: { $ref: "#/$defs/text" } }
  classifiers:
    type: object
    propertyNames: { $ref: "#/$defs/typeName" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description, cases, otherwise]
      properties:
        description: { $ref: "#/$defs/text" }
        cases:
          $ref: "#/$defs/section"
          minProperties: 1
          additionalProperties: { type: array, minItems: 1, items: { type: [string, integer] } }
        otherwise: { $ref: "#/$defs/name" }
  decisions:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description, facts, rules]
      properties:
        description: { $ref: "#/$defs/text" }
        facts:
          $ref: "#/$defs/section"
          additionalProperties:
            type: object
            additionalProperties: false
            properties:
              description: { $ref: "#/$defs/text" }
              values: { type: array, minItems: 2, uniqueItems: true, items: { $ref: "#/$defs/name" } }
              classifier: { type: string }
        rules:
          type: array
          minItems: 1
          items:
            type: object
            additionalProperties: false
            required: [when, then, why]
            properties:
              when: { type: object, additionalProperties: { type: [string, boolean, array], items: { type: string } } }
              then: { $ref: "#/$defs/name" }
              why: { $ref: "#/$defs/text" }
  features:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [description, targets]
      properties: { description: { $ref: "#/$defs/text" }, targets: { $ref: "#/$defs/strings" } }
  package: { type: object, additionalProperties: { type: string } }
  vectors:
    $ref: "#/$defs/section"
    additionalProperties: { type: array, items: { type: object, required: [name, input, output] } }
  errata:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [at, reason]
      properties:
        at: { type: object, additionalProperties: { $ref: "#/$defs/strings" } }
        reason: { $ref: "#/$defs/text" }
  unmodelled:
    $ref: "#/$defs/section"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [names, reason]
      properties: { names: { $ref: "#/$defs/strings" }, reason: { $ref: "#/$defs/text" } }

$defs:
  text: { type: string, minLength: 1 }
  strings: { type: array, items: { type: string } }
  name: { type: string, pattern: "^[a-z][A-Za-z0-9]*$" }
  typeName: { type: string, pattern: "^[A-Z][A-Za-z0-9]*$" }
  # A method goes into an HTTP header as it is.
  method: { type: string, pattern: "^[A-Za-z0-9_$./:-]+$" }
  section: { type: object, propertyNames: { $ref: "#/$defs/name" } }
  era: { enum: [legacy, modern] }
  eras: { type: array, minItems: 1, uniqueItems: true, items: { $ref: "#/$defs/era" } }
  jsonType: { enum: [string, integer, number, boolean, object, array, "null"] }
  schema:
    type: object
    additionalProperties: false
    properties:
      $ref: { type: string }
      description: { $ref: "#/$defs/text" }
      type:
        if: { type: array }
        then: { items: { $ref: "#/$defs/jsonType" } }
        else: { $ref: "#/$defs/jsonType" }
      const: { type: string }
      enum: { type: array, minItems: 1, uniqueItems: true, items: { type: string } }
      format: { type: string }
      minimum: { type: number }
      maximum: { type: number }
      maxItems: { type: integer }
      default: { const: [] }
      items: { $ref: "#/$defs/schema" }
      properties: { type: object, additionalProperties: { $ref: "#/$defs/schema" } }
      additionalProperties: { $ref: "#/$defs/schema" }
      required: { $ref: "#/$defs/strings" }
      allOf: { type: array, items: { $ref: "#/$defs/schema", required: [$ref] } }
      anyOf: { type: array, minItems: 2, items: { $ref: "#/$defs/schema" } }
      x-eras: { $ref: "#/$defs/eras" }
      x-required:
        { type: object, propertyNames: { $ref: "#/$defs/era" }, additionalProperties: { $ref: "#/$defs/strings" } }
      x-shape:
        { type: object, propertyNames: { $ref: "#/$defs/era" }, additionalProperties: { $ref: "#/$defs/schema" } }
      x-upstream: { type: [string, "null"] }
      x-extension: { type: string }
      x-abstract: { type: boolean }
      x-opaque: { type: boolean }
      x-managed: { type: boolean }
      x-closed: { type: boolean }
      x-oneOrMany: { type: boolean }
      x-tag: { type: string }
      x-when:
        type: object
        minProperties: 1
        additionalProperties:
          if: { type: array }
          then: { $ref: "#/$defs/strings" }
          else: { const: present }
