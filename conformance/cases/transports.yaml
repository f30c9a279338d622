cases:
  - name: calls, progress, questions, tasks and updates work everywhere
    transports: &others [sse, websocket, custom]
    server: { pollIntervalMs: 20 }
    callbacks: [onResourceUpdated]
    handlers: [elicitation]
    allow:
      [
        tools/call,
        response,
        tasks/get,
        tasks/result,
        subscriptions/listen,
        resources/subscribe,
        notifications/cancelled,
      ]
    steps:
      - { only: { era: modern }, call: getEra, returns: modern }
      - { only: { era: legacy }, call: getEra, returns: legacy }
      - {
          call: callTool,
          params: { name: count, arguments: { to: 2 } },
          options: { progress: true },
          returns: {},
          progress: { $length: 2 },
        }
      - { call: callTool, params: { name: welcome }, event: { elicitation: {} } }
      - { answer: { action: accept, content: { name: é世🎻 } }, returns: { content: [{ text: "Hello, é世🎻" }] } }
      - { call: callTool, params: { name: reindex }, returns: { content: [{ text: reindexed }] } }
      - { call: subscribe, params: { uri: "memo:///a" }, returns: null }
      - {
          call: callTool,
          params: { name: touch, arguments: { what: "memo:///a" } },
          returns: {},
          event: { onResourceUpdated: {} },
        }

  - name: cancelling is a notification
    transports: *others
    steps:
      - { call: callTool, params: { name: wait, arguments: { ms: 600000 } } }
      - expect: tools/call
      - { cancel: true, fails: { kind: cancelled } }
      - { expect: notifications/cancelled, params: { requestId: "${id}" } }

  - name: a channel that ends loses its calls, and the next call opens another
    transports: [websocket, custom]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, drop: true, fails: { kind: outcome_unknown } }
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, returns: {} }

  - name: a 20 MB result is delivered
    eras: [legacy]
    transports: [sse, websocket]
    allow: [tools/call]
    steps:
      - {
          call: callTool,
          params: { name: fill, arguments: { bytes: 20000000 } },
          returns: { content: [{ text: { $length: 20000000 } }] },
        }

  - name: a message past the limit is refused
    eras: [legacy]
    transports: *others
    server: { pageSize: 4 }
    options: { maxMessageBytes: 4000 }
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: fill, arguments: { bytes: 5000 } }, fails: { kind: limit } }

  - name: a WebSocket opens with the subprotocol and the client's headers
    eras: [modern]
    transports: [websocket]
    options: { headers: { authorization: Bearer abc } }
    steps:
      - call: listPrompts
      - { expect: prompts/list, headers: { sec-websocket-protocol: mcp, authorization: Bearer abc }, returns: {} }

  - name: a WebSocket that cannot be opened is a connect error
    eras: [modern]
    transports: [websocket]
    steps:
      - stopListening: true
      - { connect: true, fails: { kind: connect } }

  - name: HTTP+SSE is found by itself, and a new stream follows one that breaks
    transports: [sse]
    steps:
      - connect: true
      - { expect: server/discover, path: /mcp }
      - { expect: initialize, path: /mcp }
      - { expect: GET, as: stream, path: /mcp, headers: { accept: text/event-stream } }
      - { expect: initialize, path: { $matches: "^/mcp\\?session=" } }
      - { expect: notifications/initialized, returns: null }
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, http: { status: 202 } }
      - { of: stream, drop: true, fails: { kind: outcome_unknown } }
      - call: listPrompts
      - expect: GET
      - { expect: initialize, path: { $matches: session= } }
      - expect: notifications/initialized
      - { expect: prompts/list, returns: {} }

  - name: an HTTP+SSE server cannot send the client to another origin
    transports: [sse]
    allow: [server/discover]
    steps:
      - connect: true
      - expect: initialize
      - { expect: GET, write: ["event: endpoint\ndata: http://localhost:${port}/mcp\n\n"], fails: { kind: blocked } }

  - name: a URL that is no endpoint at all reports the POST's status
    eras: [legacy]
    transports: [http]
    steps:
      - connect: true
      - { expect: server/discover, http: &missing { status: 404, body: no such page } }
      - { expect: initialize, http: *missing }
      - {
          expect: GET,
          http: { status: 200, headers: { content-type: text/html }, body: Home },
          fails: { kind: connect, status: 404 },
        }
