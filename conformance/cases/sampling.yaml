cases:
  - name: the model answers, with a use of a tool on the way
    needs: sampling
    handlers: [sampling]
    options: { samplingTools: true }
    allow: [tools/call, response]
    steps:
      - { call: callTool, params: { name: sample }, event: { sampling: { tools: [{ name: clock }], maxTokens: 50 } } }
      - answer:
          {
            role: assistant,
            model: m,
            stopReason: toolUse,
            content: [{ type: tool_use, id: u1, name: clock, input: {} }],
          }
        event:
          { sampling: { messages: [{}, { role: assistant }, { content: [{ type: tool_result, toolUseId: u1 }] }] } }
      - {
          answer: { role: assistant, model: m, content: { type: text, text: Noon. } },
          returns: { content: [{ text: Noon. }] },
        }

  - name: tools are announced only if the handler takes them
    needs: sampling
    eras: [modern]
    handlers: [sampling]
    steps:
      - { call: callTool, params: { name: sample } }
      - expect: tools/call
        params: { _meta: { io.modelcontextprotocol/clientCapabilities: { sampling: { $exact: {} } } } }
        fails: { kind: rpc, code: -32021 }

  - name: the option is refused where the feature is missing
    lacks: sampling
    eras: [modern]
    options: { sampling: true }
    steps:
      - { connect: true, fails: { kind: config, message: { $matches: only in the TypeScript SDK } } }

  - name: a modern server that asks anyway gets nowhere, and the caller is told why
    lacks: sampling
    eras: [modern]
    steps:
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        params: { _meta: { io.modelcontextprotocol/clientCapabilities: { sampling: { $absent: true } } } }
        reply:
          {
            resultType: input_required,
            inputRequests: { a: { method: sampling/createMessage, params: &ask { messages: [], maxTokens: 5 } } },
          }
        fails: { kind: input_unavailable, message: { $matches: only the TypeScript SDK } }

  - name: a legacy server that asks anyway is told why
    lacks: sampling
    eras: [legacy]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, as: call, send: { jsonrpc: "2.0", id: s, method: sampling/createMessage, params: *ask } }
      - expect: response
        message: { error: { code: -32601, message: { $matches: only the TypeScript SDK } } }
        event: { onWarning: { $matches: sampling } }
      - { of: call, serve: true, returns: {} }
