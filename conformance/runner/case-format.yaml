# The JSON Schema of a file in cases/. docs/conformance.md explains each key.
type: object
additionalProperties: false
required: [cases]
properties:
  cases:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [name, steps]
      properties:
        name: { type: string }
        eras: { type: array, minItems: 1, items: { $ref: "#/$defs/era" } }
        transports: { type: array, minItems: 1, items: { $ref: "#/$defs/transport" } }
        offline: { const: true }
        needs: { type: string }
        lacks: { type: string }
        mustFail: { type: string }
        server:
          type: object
          additionalProperties: false
          properties:
            eras: { type: array, items: { $ref: "#/$defs/era" } }
            pageSize: { type: integer }
            ttlMs: { type: integer }
            pollIntervalMs: { type: integer }
            clientCertificates: { type: boolean }
            proxy: { type: boolean }
            alwaysStream: { type: boolean }
            tls: { type: boolean }
            stubborn: { type: boolean }
        endpoint: { type: object }
        options: { type: object }
        callbacks: { $ref: "#/$defs/strings" }
        handlers: { $ref: "#/$defs/strings" }
        allow: { $ref: "#/$defs/strings" }
        watch: { $ref: "#/$defs/strings" }
        steps: { type: array, minItems: 1, items: { $ref: "#/$defs/step" } }
$defs:
  era: { enum: [legacy, modern] }
  transport: { enum: [stdio, http, sse, websocket, custom] }
  strings: { type: array, items: { type: string } }
  step:
    type: object
    additionalProperties: false
    properties:
      # What the caller does
      connect: { const: true }
      call: { type: string }
      cancel: { const: true }
      answer: { type: object }
      refuse: { type: string }
      reconnect: { const: true }
      close: { const: true }
      roundTrip: { type: string }
      expandTemplate: { type: string }
      params: { type: object }
      options: { type: object }
      value: true
      # What the client sends
      expect: { type: string }
      message: { type: object }
      headers: { type: object }
      path: true
      hold: { const: true }
      # What the server does
      serve: { const: true }
      reply: true
      error: true
      send: true
      http:
        type: object
        additionalProperties: false
        required: [status]
        properties: { status: { type: integer }, headers: { type: object }, body: true, open: { const: true } }
      write: { type: array }
      end: { const: true }
      drop: { const: true }
      stderr: true
      exit: { type: integer }
      stopListening: { const: true }
      pause: { type: integer }
      # What comes back
      returns: true
      fails: { type: object, required: [kind] }
      progress: true
      event: { type: object, minProperties: 1, maxProperties: 1 }
      disconnected: { const: true }
      child: { type: object }
      connections: { type: integer }
      proxied: { const: true }
      keep: { type: object, additionalProperties: { type: string } }
      # Which call or request is meant, when, and how often
      as: { type: string }
      of: { type: string }
      only:
        type: object
        additionalProperties: false
        properties:
          {
            era: { $ref: "#/$defs/era" },
            transport:
              { anyOf: [{ $ref: "#/$defs/transport" }, { type: array, items: { $ref: "#/$defs/transport" } }] },
          }
      times: { type: integer, minimum: 1 }
      steps: { type: array, items: { $ref: "#/$defs/step" } }
    dependentRequired:
      times: [steps]
      steps: [times]
      message: [expect]
      headers: [expect]
      path: [expect]
      hold: [expect]
      progress: [returns]
