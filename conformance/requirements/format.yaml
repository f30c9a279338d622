# The JSON Schema of requirements.yaml.
type: object
additionalProperties: false
required: [topics]
properties:
  topics:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [title, source, requirements]
      properties:
        title: { type: string }
        source: { type: string }
        requirements: { type: array, items: { $ref: "#/$defs/requirement" } }
$defs:
  requirement:
    type: object
    additionalProperties: false
    required: [rule, level]
    anyOf: [{ required: [cases] }, { required: [reason] }]
    properties:
      rule: { type: string }
      level: { enum: [MUST, SHOULD] }
      era: { enum: [legacy, modern] }
      cases: { type: array, minItems: 1, items: { type: string } }
      reason: { type: string }
