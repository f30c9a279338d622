cases:
  - name: a tool call on a broken connection is never repeated
    transports: [http]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, drop: true, fails: &unknown { kind: outcome_unknown } }

  - name: a tool call whose stream ends early is never repeated
    transports: [http]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, write: [": hello\n\n"], end: true, fails: *unknown }

  - name: a tool call that a gateway failed is never repeated
    transports: [http]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, http: { status: 503, body: try later }, fails: { kind: outcome_unknown, status: 503 } }

  # Some HTTP libraries repeat by themselves when a connection that was used before closes without a reply.
  - name: a tool call on a reused connection is never repeated
    transports: [http]
    steps:
      - times: 3
        steps:
          - { call: callTool, params: { name: mirror } }
          - { expect: tools/call, returns: {} }
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, drop: true, fails: *unknown }

  - name: a read is sent again
    transports: [http]
    steps:
      - { call: readResource, params: { uri: "memo:///welcome" } }
      - { expect: resources/read, drop: true }
      - { expect: resources/read, end: true }
      - { expect: resources/read, returns: { contents: [{ uri: "memo:///welcome" }] } }

  - name: a read gives up after three attempts
    transports: [http]
    options: { retryDelay: 1 }
    steps:
      - call: listTools
      - { times: 3, steps: [{ expect: tools/list, http: { status: 502, body: no upstream } }] }
      - fails: { kind: connect, status: 502, body: no upstream }

  - name: a throttled tool call is sent again
    transports: [http]
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, http: { status: 429, headers: { retry-after: "0" } } }
      - { expect: tools/call, returns: {} }

  - name: a wait of an hour is reported instead
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: { name: mirror } }
      - {
          expect: tools/call,
          http: { status: 429, headers: { retry-after: "3600" } },
          fails: { kind: connect, status: 429 },
        }

  - name: an expired session is opened again, with its log level
    eras: [legacy]
    transports: [http]
    options: { logLevel: error }
    steps:
      - connect: true
      - expect: server/discover
      - expect: initialize
      - expect: notifications/initialized
      - { expect: logging/setLevel, returns: null }
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, http: { status: 404 } }
      - { expect: initialize, headers: { mcp-session-id: { $absent: true } } }
      - expect: notifications/initialized
      - { expect: logging/setLevel, params: { level: error } }
      - { expect: tools/call, returns: {} }

  - name: a tool that is marked read-only is sent again
    steps:
      - { call: callTool, params: { name: echo, arguments: { text: a } } }
      - { expect: tools/call, drop: true }
      - { expect: tools/call, returns: { content: [{ text: a }] } }

  - name: a listed tool without such a mark is not
    steps:
      - { call: callTool, params: { name: route } }
      - { expect: tools/call, drop: true, fails: *unknown }

  - name: a legacy stream is resumed after its last event id, when the server says
    eras: [legacy]
    transports: [http]
    # Longer than the runner waits, so only the server's retry field can pass this case.
    options: { retryDelay: 60000 }
    steps:
      - { call: callTool, params: { name: pay }, options: { headers: { x-team: red } } }
      - { expect: tools/call, as: call, write: ["id: one\nretry: 20\ndata:\n\n"], end: true }
      - { expect: GET, headers: { last-event-id: one, x-team: red }, write: ["id: two\ndata:\n\n"], drop: true }
      - { expect: GET, headers: { last-event-id: two }, as: stream, hold: true }
      - {
          of: stream,
          write: ['data: {"jsonrpc":"2.0","id":${callId},"result":{"content":[]}}', "\n\n"],
          returns: { content: [] },
        }

  - name: a stream that cannot be resumed leaves the outcome unknown
    eras: [legacy]
    transports: [http]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, write: ["id: one\nretry: 1\ndata:\n\n"], end: true }
      - { expect: GET, http: { status: 405 }, fails: *unknown }

  - name: resuming gives up when nothing new comes, even if the session has ended
    eras: [legacy]
    transports: [http]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, write: ["id: one\nretry: 1\ndata:\n\n"], end: true }
      - { times: 2, steps: [{ expect: GET, end: true }] }
      - { expect: GET, http: { status: 404 }, fails: *unknown }

  - name: a modern stream is never resumed
    watch: [GET]
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: { name: pay } }
      - {
          expect: tools/call,
          write: ["id: one\nretry: 1\ndata:\n\n"],
          end: true,
          fails: { kind: outcome_unknown, status: { $absent: true } },
        }
