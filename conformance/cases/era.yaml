cases:
  - name: a modern server is found with one request
    eras: [modern]
    options: { clientInfo: { name: tester, version: "7" } }
    steps:
      - connect: true
      - expect: server/discover
        params:
          _meta:
            $exact:
              io.modelcontextprotocol/protocolVersion: "2026-07-28"
              io.modelcontextprotocol/clientInfo: { name: tester, version: "7" }
              io.modelcontextprotocol/clientCapabilities: { extensions: { io.modelcontextprotocol/tasks: {} } }
        returns: null
      - { call: getEra, returns: modern }
      - call: getServer
        returns:
          era: modern
          protocolVersion: "2026-07-28"
          info: { name: sextet-reference }
          capabilities: { tools: {} }
          instructions: { $matches: test clients }

  - name: a legacy server gets the handshake
    eras: [legacy]
    steps:
      - connect: true
      - expect: server/discover
      - expect: initialize
        params: { protocolVersion: "2025-11-25", capabilities: { $exact: {} }, clientInfo: { name: sextet } }
        headers: { mcp-session-id: { $absent: true }, mcp-method: { $absent: true } }
      - expect: notifications/initialized
        headers: { mcp-protocol-version: "2025-11-25", mcp-session-id: { $absent: false } }
        returns: null
      - { call: getEra, returns: legacy }
      - call: getServer
        returns:
          { era: legacy, protocolVersion: "2025-11-25", info: { name: sextet-reference }, capabilities: { tools: {} } }

  - name: discover returns only for a modern server
    allow: [server/discover]
    steps:
      - call: discover
      - { only: { era: modern }, returns: { supportedVersions: { $length: 5 }, capabilities: { prompts: {} } } }
      - { only: { era: legacy }, returns: null }

  - name: choosing legacy skips the probe
    eras: [modern]
    options: { era: legacy }
    steps:
      - connect: true
      - expect: initialize
      - { expect: notifications/initialized, returns: null }
      - { call: getEra, returns: legacy }

  - name: choosing modern never falls back
    eras: [legacy]
    options: { era: modern }
    steps:
      - connect: true
      - { expect: server/discover, fails: { kind: connect, message: { $matches: does not speak the modern } } }

  - name: choosing legacy fails on a server that is only modern
    eras: [modern]
    server: { eras: [modern] }
    options: { era: legacy }
    steps:
      - connect: true
      - { expect: initialize, fails: { kind: rpc, code: -32022 } }

  - name: a result that lists only legacy versions leads to the handshake
    eras: [legacy]
    allow: &handshake [initialize, notifications/initialized]
    steps:
      - connect: true
      - { expect: server/discover, reply: { supportedVersions: ["2025-11-25"], capabilities: {} }, returns: null }
      - &isLegacy { call: getEra, returns: legacy }

  - name: an error that lists only legacy versions leads to the handshake
    eras: [legacy]
    allow: *handshake
    steps:
      - connect: true
      - expect: server/discover
        error: { code: -32022, message: unsupported, data: { supported: ["2025-06-18"], requested: "2026-07-28" } }
        returns: null
      - *isLegacy

  - name: an error that lists our modern version stays modern
    eras: [modern]
    steps:
      - connect: true
      - expect: server/discover
        error: { code: -32022, message: unsupported, data: { supported: ["2026-07-28"], requested: "2026-07-28" } }
        returns: null
      - &isModern { call: getEra, returns: modern }

  - name: no version in common names both lists
    eras: [modern]
    steps:
      - connect: true
      - expect: server/discover
        reply: { supportedVersions: ["2031-01-01"], capabilities: {} }
        fails: { kind: connect, message: { $matches: "2031-01-01.*2026-07-28.*2025-11-25" } }

  - name: a modern error is reported without a handshake
    eras: [modern]
    steps:
      - connect: true
      - expect: server/discover
        error: { code: -32021, message: needs more, data: { requiredCapabilities: { elicitation: {} } } }
        fails: { kind: rpc, code: -32021, data: { requiredCapabilities: { elicitation: {} } } }

  - name: an error with a null id answers the probe
    eras: [legacy]
    # Longer than the runner waits, so silence cannot pass this case.
    options: &patient { stdioProbeTimeout: 60000, httpProbeTimeout: 60000 }
    allow: *handshake
    steps:
      - connect: true
      - {
          expect: server/discover,
          send: { jsonrpc: "2.0", id: null, error: { code: -32600, message: bad } },
          returns: null,
        }
      - *isLegacy

  - name: an error with a foreign id answers the probe
    eras: [legacy]
    options: *patient
    allow: *handshake
    steps:
      - connect: true
      - {
          expect: server/discover,
          send: { jsonrpc: "2.0", id: oops, error: { code: -32600, message: bad } },
          returns: null,
        }
      - *isLegacy

  - name: an empty result is no discovery
    eras: [legacy]
    allow: *handshake
    steps:
      - connect: true
      - { expect: server/discover, reply: {}, returns: null }
      - *isLegacy

  - name: a plain-text 400 leads to the handshake, without its session id
    eras: [legacy]
    transports: [http]
    steps:
      - connect: true
      - { expect: server/discover, http: { status: 400, headers: { mcp-session-id: stale }, body: Bad Request } }
      - { expect: initialize, headers: { mcp-session-id: { $absent: true } } }
      - { expect: notifications/initialized, headers: { mcp-session-id: { $not: stale } }, returns: null }

  - name: a 500 leads to the handshake
    eras: [legacy]
    transports: [http]
    allow: *handshake
    steps:
      - connect: true
      - { expect: server/discover, http: { status: 500, body: Oops }, returns: null }

  - name: an empty 202 leads to the handshake
    eras: [legacy]
    transports: [http]
    options: *patient
    allow: *handshake
    steps:
      - connect: true
      - { expect: server/discover, http: { status: 202 }, returns: null }

  - name: a 401 is reported after one try at the handshake
    eras: [legacy]
    transports: [http]
    steps:
      - connect: true
      - { expect: server/discover, http: { status: 401, headers: { www-authenticate: Bearer realm="x" } } }
      - expect: initialize
        http: { status: 400 }
        fails: { kind: auth, status: 401, headers: { www-authenticate: Bearer realm="x" } }

  - name: a child that crashes on the probe is started again as legacy
    eras: [legacy]
    transports: [stdio]
    steps:
      - connect: true
      - { expect: server/discover, exit: 1 }
      - expect: initialize
      - { expect: notifications/initialized, returns: null }

  - name: silence leads to the handshake
    eras: [legacy]
    options: &hasty { stdioProbeTimeout: 200, httpProbeTimeout: 200 }
    steps:
      - connect: true
      - { expect: server/discover, hold: true }
      - expect: initialize
      - { expect: notifications/initialized, returns: null }
      - *isLegacy

  - name: a slow modern server refuses the handshake and stays modern
    eras: [modern]
    options: *hasty
    steps:
      - connect: true
      - { expect: server/discover, hold: true, as: probe }
      - { expect: initialize, hold: true, as: handshake }
      - { only: { transport: stdio }, serve: true, of: probe }
      - { error: { code: -32601, message: Method not found }, of: handshake }
      - { expect: server/discover, returns: null }
      - *isModern

  - name: an older legacy version is accepted and used
    eras: [legacy]
    options: { era: legacy }
    steps:
      - connect: true
      - expect: initialize
        reply: { protocolVersion: "2025-03-26", capabilities: {}, serverInfo: { name: old, version: "1" } }
      - { expect: notifications/initialized, headers: { mcp-protocol-version: "2025-03-26" }, returns: null }
      - { call: getServer, returns: { protocolVersion: "2025-03-26" } }

  - name: an unknown legacy version is refused
    eras: [legacy]
    options: { era: legacy }
    steps:
      - connect: true
      - expect: initialize
        reply: { protocolVersion: "2023-01-01", capabilities: {}, serverInfo: { name: old, version: "1" } }
        fails: { kind: connect, message: { $matches: "2023-01-01.*2025-11-25" } }
