cases:
  - name: a result that breaks its schema fails, the error has it, and the tools are listed again
    steps:
      - { call: callTool, params: &add { name: add, arguments: { a: 1, b: 2 } } }
      - expect: tools/list
      - expect: tools/call
        reply: &wrong { content: [], structuredContent: { sum: three } }
        fails: { kind: invalid_response, message: { $matches: tool add }, result: *wrong }
      - { call: callTool, params: *add }
      - expect: tools/list
      - { expect: tools/call, returns: { structuredContent: { sum: 3 } } }

  - name: missing structured content breaks it, unless the tool failed
    eras: [modern]
    steps:
      - { call: callTool, params: *add }
      - { expect: tools/call, reply: { content: [], isError: true }, returns: { isError: true } }
      - { call: callTool, params: *add }
      - {
          expect: tools/call,
          reply: { content: [] },
          fails: { kind: invalid_response, message: { $matches: no structured content } },
        }

  - name: warn delivers the result with a warning
    eras: [modern]
    options: { outputValidation: warn }
    steps:
      - { call: callTool, params: *add }
      - { expect: tools/call, reply: *wrong, returns: *wrong, event: { onWarning: { $matches: tool add } } }

  - name: "off delivers it"
    eras: [modern]
    options: { outputValidation: "off" }
    steps:
      - { call: callTool, params: *add }
      - { expect: tools/call, reply: *wrong, returns: *wrong }

  - name: both dialects work, with local references, large integers, and formats that only annotate
    eras: [modern]
    transports: [http]
    options: { outputValidation: warn }
    steps:
      - call: tools
      - expect: tools/list
        reply:
          tools:
            - name: new
              inputSchema: { type: object }
              outputSchema:
                type: object
                properties: { id: { $ref: "#/$defs/id" }, mail: { type: string, format: email, x-vendor: 1 } }
                $defs: { id: { type: integer, minimum: 1 } }
            - name: old
              inputSchema: { type: object }
              outputSchema:
                {
                  $schema: "http://json-schema.org/draft-07/schema#",
                  type: array,
                  items: [{ type: string }, { type: boolean }],
                }
        returns: { $length: 2 }
      - { call: callTool, params: { name: new } }
      - {
          expect: tools/call,
          reply: &good { structuredContent: { id: 9007199254740993, mail: nobody } },
          returns: *good,
        }
      - { call: callTool, params: { name: old } }
      - { expect: tools/call, reply: { structuredContent: [a, true] }, returns: {} }
      - { call: callTool, params: { name: old } }
      - {
          expect: tools/call,
          reply: { structuredContent: [a, b] },
          returns: {},
          event: { onWarning: { $matches: tool old breaks } },
        }
      - { call: callTool, params: { name: new } }
      - {
          expect: tools/call,
          reply: { structuredContent: { id: 0 } },
          returns: {},
          event: { onWarning: { $matches: tool new breaks } },
        }

  # A fetch of the reference would show as a GET that no step expects.
  - name: an unusable schema costs only its own check, and no reference is fetched
    eras: [modern]
    transports: [http]
    watch: [GET]
    allow: [tools/call]
    steps:
      - call: tools
      - expect: tools/list
        reply:
          tools:
            - {
                name: mirror,
                inputSchema: { type: object },
                outputSchema: { $ref: "http://127.0.0.1:${port}/schema.json" },
              }
            - {
                name: echo,
                inputSchema: { type: object },
                outputSchema: { $schema: "http://127.0.0.1:${port}/dialect", type: array },
              }
            - { name: add, inputSchema: { type: object }, outputSchema: { type: array } }
        returns: { $length: 3 }
      - {
          call: callTool,
          params: { name: mirror },
          returns: {},
          event: { onWarning: { $matches: tool mirror are not checked } },
        }
      - { call: callTool, params: { name: mirror }, returns: {} }
      - {
          call: callTool,
          params: { name: echo, arguments: { text: a } },
          returns: {},
          event: { onWarning: { $matches: tool echo.*dialect } },
        }
      - { call: callTool, params: *add, fails: { kind: invalid_response } }

  - name: the result of a task is checked too
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: *add }
      - {
          expect: tools/call,
          reply: { resultType: task, taskId: t, status: completed, createdAt: a, lastUpdatedAt: a, ttlMs: null },
        }
      - expect: tasks/get
        reply: { taskId: t, status: completed, createdAt: a, lastUpdatedAt: a, ttlMs: null, result: *wrong }
        fails: { kind: invalid_response, result: *wrong }
