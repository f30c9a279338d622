cases:
  - name: a silent tool times out, names the option, and is cancelled
    options: { toolTimeout: 300 }
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, hold: true, fails: { kind: timeout, message: { $matches: "300 ms.*tool_?timeout" } } }
      - { only: { transport: stdio }, expect: notifications/cancelled, params: { requestId: "${id}" } }
      - { only: { transport: http, era: legacy }, expect: notifications/cancelled, params: { requestId: "${id}" } }
      - { only: { transport: http, era: modern }, disconnected: true }

  - name: a call's own timeout wins, and a read that times out is not repeated
    allow: [notifications/cancelled]
    steps:
      - { call: listTools, options: { timeout: 300 } }
      - { expect: tools/list, hold: true, fails: { kind: timeout } }
      - call: listPrompts
      - { expect: prompts/list, returns: {} }

  # Ten pauses add up to more than the timeout, and each is far below it.
  - name: progress resets the timeout
    eras: [modern]
    steps:
      - { call: callTool, params: { name: mirror }, options: { timeout: 2000, progress: true } }
      - { expect: tools/call, hold: true }
      - times: 10
        steps:
          - pause: 230
            send:
              {
                jsonrpc: "2.0",
                method: notifications/progress,
                params: { progressToken: "${token}", progress: "${n}" },
              }
      - { serve: true, returns: {}, progress: { $length: 10 } }

  - name: a deadline ends a call that has made progress
    allow: [notifications/cancelled]
    steps:
      - { call: callTool, params: { name: mirror }, options: { deadline: 500, progress: true } }
      - expect: tools/call
        send: { jsonrpc: "2.0", method: notifications/progress, params: { progressToken: "${token}", progress: 1 } }
        fails: { kind: timeout, message: { $matches: deadline } }
