cases:
  - name: a legacy client pings
    eras: [legacy]
    steps:
      - call: ping
      - { expect: ping, returns: null }

  - name: a modern client asks for discovery instead
    eras: [modern]
    steps:
      - connect: true
      - { expect: server/discover, returns: null }
      - call: ping
      - { expect: server/discover, returns: null }

  - name: a legacy server's ping is answered during a call
    eras: [legacy]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, as: call, send: { jsonrpc: "2.0", id: are you there, method: ping } }
      - { expect: response, message: { id: are you there, result: { $exact: {} } } }
      - { serve: true, of: call, returns: {} }

  - name: a request with no handler is refused, even if it reuses a call's id
    eras: [legacy]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, as: call, send: { jsonrpc: "2.0", id: "${id}", method: example/unknown } }
      - {
          expect: response,
          message: { id: "${id}", error: { code: -32601 } },
          event: { onWarning: { $matches: example/unknown } },
        }
      - { serve: true, of: call, returns: { structuredContent: {} } }

  - name: a modern client never sends a response
    eras: [modern]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, send: { jsonrpc: "2.0", id: 900, method: ping }, serve: true, returns: {} }
