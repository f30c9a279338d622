cases:
  - name: unknown blocks, values and members are kept
    steps:
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        reply: &unknown
          content:
            - { type: hologram, depth: [1, { a: null }] }
            - { type: text, text: usable, annotations: { audience: [robot], mood: calm }, font: serif }
            - { type: resource, resource: { uri: "a:b", stream: 7 } }
          resultType: complete
          vendor: { id: 9007199254740993 }
        returns: { $exact: *unknown }

  - name: one bad tool is left out with a warning
    steps:
      - call: tools
      - expect: tools/list
        reply:
          { tools: [{ name: a, inputSchema: { type: object } }, { name: broken }, 7, { name: b, inputSchema: {} }] }
        returns: [{ name: a }, { name: b }]
        event: { onWarning: { $matches: "item 1 of tools/list.*input_?schema" } }
      - event: { onWarning: { $matches: item 2 of tools/list } }

  - name: a batch is read message by message
    eras: [legacy]
    steps:
      - { call: callTool, params: { name: a }, options: { progress: true } }
      - expect: tools/call
        send:
          - { jsonrpc: "2.0", method: notifications/progress, params: { progressToken: "${token}", progress: 1 } }
          - { jsonrpc: "2.0", method: notifications/unheard_of }
          - { jsonrpc: "2.0", id: "${id}", result: { content: [] }, error: null }
        end: true
        returns: { content: [] }
        progress: [{ progress: 1 }]

  - name: null means absent, except in free-form JSON and where it is a value
    offline: true
    steps:
      - roundTrip: Tool
        value:
          { name: a, inputSchema: { default: null }, description: null, annotations: null, icons: null, _meta: null }
        returns: { $exact: { name: a, inputSchema: { default: null } } }
      - {
          roundTrip: CallToolResult,
          value: &nulled { content: [], structuredContent: null },
          returns: { $exact: *nulled },
        }
      - roundTrip: Task
        value: &task { taskId: t, status: working, createdAt: a, lastUpdatedAt: b, ttlMs: null }
        returns: { $exact: *task }

  - name: missing content is an empty list
    offline: true
    steps:
      - {
          roundTrip: CallToolResult,
          value: { structuredContent: [1] },
          returns: { $exact: { content: [], structuredContent: [1] } },
        }
      - { roundTrip: CallToolResult, value: { content: null }, returns: { $exact: { content: [] } } }

  - name: an integer may be written with a fraction of zero
    eras: [modern]
    transports: [stdio]
    steps:
      - call: listResources
      - expect: resources/list
        write:
          ["{\"id\":${id},\"result\":{\"ttlMs\":6e4,\"resources\":[{\"name\":\"a\",\"uri\":\"a:b\",\"size\":12.0}]}}\n"]
        returns: { ttlMs: 60000, resources: [{ size: 12 }] }

  - name: JSON that is 128 deep works
    eras: [modern]
    transports: [stdio]
    steps:
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        write: ['{"id":${id},"result":{"structuredContent":', { $repeat: ["[", 128] }, { $repeat: ["]", 128] }, "}}\n"]
        returns: { structuredContent: { $length: 1 } }

  # Each value has a member that only the right variant types, so a wrong pick would accept it.
  - name: form fields pick the narrowest variant
    offline: true
    steps:
      - {
          roundTrip: &field PrimitiveSchemaDefinition,
          value: { type: string, oneOf: [7] },
          fails: &refused { kind: driver },
        }
      - { roundTrip: *field, value: { type: string, enum: [a], enumNames: [7] }, fails: *refused }
      - { roundTrip: *field, value: { type: string, enum: [7] }, fails: *refused }
      - { roundTrip: *field, value: { type: integer, minimum: low }, fails: *refused }
      - {
          roundTrip: *field,
          value: &many { type: array, items: { anyOf: [{ const: a, title: A }] } },
          returns: { $exact: *many },
        }
      - { roundTrip: *field, value: &other { type: colour, minimum: low }, returns: { $exact: *other } }

  - name: sampling content is one block or several
    offline: true
    needs: sampling
    steps:
      - {
          roundTrip: SamplingMessage,
          value: &one { role: user, content: { type: text, text: a } },
          returns: { $exact: *one },
        }
      - { roundTrip: SamplingMessage, value: { role: user, content: [{ type: tool_use }] }, fails: *refused }
