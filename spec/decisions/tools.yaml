decisions:
  paramHeader:
    description: Whether an x-mcp-header is valid. A tool with one that is not is left out on modern HTTP.
    facts:
      reachable: { description: Only properties keys lead from the root to it. }
      isToken: { description: It is a string that is valid as a header name. }
      repeated: { description: "Another has the same name, in any case." }
      primitive: { description: "Its property has exactly one of the types that can be mirrored, beside null." }
    rules:
      - when: { reachable: false }
        then: failUnreachable
        why: &headers "2026-07-28 basic/transports/streamable-http, on custom headers from tool parameters."
      - { when: { isToken: false }, then: failToken, why: *headers }
      - { when: { repeated: true }, then: failRepeated, why: *headers }
      - { when: { primitive: false }, then: failType, why: *headers }
      - { when: {}, then: mirror, why: *headers }

  toolError:
    description: What to do when a tool call gets a JSON-RPC error.
    facts:
      headerMismatch: { description: The code says that the headers do not match the body. }
      relisted: { description: This call has listed the tools again already. }
    rules:
      - when: { headerMismatch: true, relisted: false }
        then: relistAndResend
        why: "2026-07-28 basic/transports/streamable-http: the definition may have changed, and the tool did not run."
      - when: {}
        then: report
        why: The server has decided.

  output:
    description: Whether to check a tool's result against its output schema.
    facts:
      enabled: { description: Output validation is not off. }
      hasSchema: { description: The tool has an output schema. }
      isError: { description: The result is marked as an error. }
    rules:
      - when: { enabled: true, hasSchema: true, isError: false }
        then: check
        why: "2026-07-28 server/tools: validate structured results. One that is missing does not conform."
      - when: {}
        then: skip
        why: A failure need not have the shape of a success.
