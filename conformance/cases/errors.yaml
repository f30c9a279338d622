cases:
  - name: an RPC error keeps its code, message and data
    steps:
      - { call: callTool, params: { name: fail, arguments: { how: rpc } } }
      - expect: tools/call
        fails:
          {
            kind: rpc,
            code: 4242,
            data: { $exact: { how: rpc } },
            message: { $matches: "tools/call.*Refused on purpose" },
          }

  - name: an RPC error in an HTTP 400 keeps both
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: { name: nothing } }
      - { expect: tools/call, fails: { kind: rpc, code: -32602, status: 400 } }

  - name: a result of the wrong shape is invalid
    steps:
      - { call: getPrompt, params: { name: a } }
      - { expect: prompts/get, reply: { messages: many }, fails: &invalid { kind: invalid_response } }
      - { call: getPrompt, params: { name: a } }
      - { expect: prompts/get, reply: {}, fails: { kind: invalid_response, message: { $matches: messages } } }
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, reply: { content: [{ type: text }] }, fails: *invalid }
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, reply: done, fails: *invalid }

  - name: a response with no usable outcome is invalid
    steps:
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, send: { jsonrpc: "2.0", id: "${id}" }, fails: *invalid }
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, error: it broke, fails: *invalid }

  - name: an unknown result type is invalid
    eras: [modern]
    steps:
      - { call: callTool, params: { name: a } }
      - {
          expect: tools/call,
          reply: { content: [], resultType: later },
          fails: { kind: invalid_response, message: { $matches: later } },
        }

  - name: a result without a type is complete
    eras: [modern]
    steps:
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        send: { jsonrpc: "2.0", id: "${id}", result: { content: [{ type: text, text: done }] } }
        returns: { content: [{ text: done }] }

  - name: a message past the limit is refused, and the next call works
    options: { maxMessageBytes: 4000 }
    server: { pageSize: 4 }
    steps:
      - { call: callTool, params: { name: fill, arguments: { bytes: 5000 } } }
      - { expect: tools/call, fails: &tooLarge { kind: limit, message: { $matches: max_?message_?bytes } } }
      - { call: callTool, params: { name: fill, arguments: { bytes: 3000 } } }
      - { expect: tools/call, returns: {} }

  - name: an endless message is refused while it is read
    options: { maxMessageBytes: 4000 }
    server: { pageSize: 4 }
    steps:
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, write: ["data: ", { $repeat: [x, 5000] }], fails: *tooLarge }

  - name: a limit below zero is refused before anything is sent
    eras: [modern]
    options: { maxPages: -1 }
    steps:
      - { connect: true, fails: { kind: config, message: { $matches: max_?pages } } }
