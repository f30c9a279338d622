cases:
  - name: the tools are listed once, however many calls need them
    allow: [tools/call]
    steps:
      - { times: 3, steps: [{ call: callTool, params: { name: mirror }, as: "call ${n}" }] }
      - expect: tools/list
      - { times: 3, steps: [{ of: "call ${n}", returns: {} }] }
      - { call: callTool, params: { name: unlisted }, fails: { kind: rpc } }

  - name: a list that the user fetched is enough
    allow: [tools/call]
    steps:
      - call: tools
      - { expect: tools/list, returns: { $length: 16 } }
      - { call: callTool, params: { name: mirror }, returns: {} }

  - name: a failed list does not block the call
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: mirror } }
      - {
          expect: tools/list,
          error: { code: -32603, message: list is down },
          returns: {},
          event: { onWarning: { $matches: list is down } },
        }
      - { call: callTool, params: { name: mirror }, returns: {} }

  - name: a silent list does not block the call
    options: { backgroundWait: 100 }
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/list, hold: true, returns: {} }

  - name: a change during a call leaves that call alone, and the next one lists again
    steps:
      - { call: callTool, params: { name: add, arguments: { a: 1, b: 2 } } }
      - expect: tools/list
      - expect: tools/call
        send: { jsonrpc: "2.0", method: notifications/tools/list_changed }
        serve: true
        returns: { structuredContent: { sum: 3 } }
      - { call: callTool, params: { name: mirror } }
      - expect: tools/list
      - { expect: tools/call, returns: {} }

  - name: each set of credentials has its own definitions
    eras: [modern]
    transports: [http]
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: mirror }, options: { headers: &first { authorization: Bearer first } } }
      - { expect: tools/list, headers: *first, reply: { tools: [] }, returns: {} }
      - {
          call: callTool,
          params: { name: mirror },
          options: { headers: { authorization: Bearer first, traceparent: other } },
          returns: {},
        }
      - { call: callTool, params: { name: mirror }, options: { headers: &second { authorization: Bearer second } } }
      - { expect: tools/list, headers: *second, returns: {} }
