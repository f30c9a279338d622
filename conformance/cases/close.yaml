cases:
  - name: calls in flight and later calls fail, and closing again does nothing
    steps:
      - { call: callTool, params: { name: mirror }, as: pending }
      - { expect: tools/call, hold: true }
      - { close: true, returns: null }
      - { of: pending, fails: { kind: closed } }
      - { only: { transport: http }, disconnected: true }
      - { call: listTools, fails: { kind: closed } }
      - { close: true, returns: null }

  - name: a legacy session is ended
    eras: [legacy]
    transports: [http]
    steps:
      - close: true
      - { expect: DELETE, headers: { mcp-session-id: { $absent: false } }, returns: null }

  - name: a server that ignores the end of its session does not hold up closing
    eras: [legacy]
    transports: [http]
    options: { closeTimeout: 1000 }
    steps:
      - close: true
      - { expect: DELETE, hold: true, returns: null, disconnected: true }

  # The runner then waits until the child and the grandchild have both gone.
  - name: a process tree that ignores the end of input and SIGTERM is killed
    eras: [modern]
    transports: [stdio]
    server: { stubborn: true }
    options: { closeTimeout: 600 }
    steps:
      - { close: true, returns: null }
