cases:
  - name: the call ends at once and the server is told in its era's way
    steps:
      - { call: callTool, params: { name: wait, arguments: { ms: 600000 } } }
      - { expect: tools/call, as: call }
      - { cancel: true, fails: { kind: cancelled } }
      - { only: { transport: stdio }, expect: notifications/cancelled, params: { requestId: "${id}" } }
      - { only: { transport: http, era: legacy }, expect: notifications/cancelled, params: { requestId: "${id}" } }
      - { only: { transport: http, era: modern }, disconnected: true }

  - name: a stream that has begun is closed
    transports: [http]
    allow: [notifications/cancelled]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, write: [": working\n\n"] }
      - { cancel: true, fails: { kind: cancelled }, disconnected: true }

  - name: a late response is ignored, and other calls go on
    allow: [notifications/cancelled]
    steps:
      - { call: callTool, params: { name: echo, arguments: { text: kept } }, as: kept }
      - { expect: tools/call, hold: true, as: kept }
      - { call: callTool, params: { name: echo, arguments: { text: late } }, as: late }
      - { expect: tools/call, hold: true, as: late }
      - { of: late, cancel: true, fails: { kind: cancelled } }
      - { of: late, reply: { content: [] } }
      - { of: kept, serve: true, returns: { content: [{ text: kept }] } }

  - name: an iterator is cancelled between its pages
    allow: [notifications/cancelled]
    steps:
      - call: tools
      - { expect: tools/list, reply: { tools: [], nextCursor: a } }
      - { expect: tools/list, hold: true }
      - { cancel: true, fails: { kind: cancelled } }

  - name: a wait before a retry is cut short
    eras: [modern]
    transports: [http]
    steps:
      - call: listTools
      - { expect: tools/list, http: { status: 429, headers: { retry-after: "29" } } }
      - pause: 100
      - { cancel: true, fails: { kind: cancelled } }

  - name: a handshake that is given up is not cancelled
    eras: [legacy]
    options: { era: legacy, timeout: 1500 }
    steps:
      - connect: true
      - { expect: initialize, hold: true, fails: { kind: timeout } }

  - name: notices about nothing that the client knows are ignored
    steps:
      - { call: callTool, params: { name: mirror } }
      - {
          expect: tools/call,
          send: { jsonrpc: "2.0", method: notifications/cancelled, params: { requestId: nothing } },
        }
      - send: { jsonrpc: "2.0", method: notifications/elicitation/complete, params: { elicitationId: nothing } }
      - send: { jsonrpc: "2.0", method: example/notice }
      - { serve: true, returns: {} }
