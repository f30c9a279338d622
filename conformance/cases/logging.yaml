cases:
  - name: the level option brings entries, in order
    options: { logLevel: info }
    callbacks: [onLog]
    allow: [logging/setLevel, tools/call]
    steps:
      - { call: callTool, params: { name: log }, returns: {} }
      - event: { onLog: { level: info, logger: reference, data: an entry at info } }
      - event: { onLog: { level: error } }

  - name: setting the level uses the era's own way
    callbacks: [onLog]
    steps:
      - { call: setLogLevel, params: { level: error } }
      - { only: { era: legacy }, expect: logging/setLevel, params: { level: error } }
      - returns: null
      - { call: callTool, params: { name: log } }
      - { only: { era: legacy }, expect: tools/call }
      - { only: { era: modern }, expect: tools/call, params: { _meta: { io.modelcontextprotocol/logLevel: error } } }
      - { returns: {}, event: { onLog: { level: error } } }

  - name: a legacy server may log on its own stream
    eras: [legacy]
    transports: [http]
    callbacks: [onLog]
    allow: [server/discover, initialize, notifications/initialized]
    steps:
      - connect: true
      - expect: GET
        headers: { accept: text/event-stream, mcp-session-id: { $absent: false } }
        send: { jsonrpc: "2.0", method: notifications/message, params: { level: notice, data: { n: 1 } } }
        returns: null
        event: { onLog: { level: notice, data: { n: 1 } } }

  - name: a refused level is a warning
    eras: [legacy]
    options: { logLevel: info }
    allow: [server/discover, initialize, notifications/initialized]
    steps:
      - connect: true
      - { expect: logging/setLevel, error: { code: -32601, message: no such method }, returns: null }
      - event: { onWarning: { $matches: no such method } }

  - name: a malformed entry is a warning
    callbacks: [onLog]
    steps:
      - { call: callTool, params: { name: log } }
      - { expect: tools/call, send: { jsonrpc: "2.0", method: notifications/message, params: { level: 3, data: x } } }
      - { serve: true, returns: {}, event: { onWarning: { $matches: notifications/message } } }
