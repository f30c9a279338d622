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
