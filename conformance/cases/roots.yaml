cases:
  - name: the server gets the option, and then its replacement
    options: { roots: [&first { uri: "file:///project", name: project }] }
    allow: [tools/call, response]
    steps:
      - { call: callTool, params: { name: roots }, returns: { structuredContent: { roots: [{ $exact: *first }] } } }
      - { call: setRoots, params: { roots: [] } }
      - { only: { era: legacy }, expect: notifications/roots/list_changed }
      - returns: null
      - { call: callTool, params: { name: roots }, returns: { structuredContent: { roots: [] } } }

  - name: a root must be a file URI
    eras: [modern]
    transports: [http]
    options: { roots: [{ uri: /project }] }
    steps:
      - { connect: true, fails: { kind: config, message: { $matches: /project } } }

  - name: without the option there are none to give or to change
    eras: [legacy]
    steps:
      - { call: setRoots, params: { roots: [] }, fails: { kind: config } }
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, as: call, send: { jsonrpc: "2.0", id: r, method: roots/list } }
      - { expect: response, message: { error: { code: -32601 } }, event: { onWarning: { $matches: roots } } }
      - { of: call, serve: true, returns: {} }
