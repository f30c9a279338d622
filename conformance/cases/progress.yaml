cases:
  - name: reports come in order, before the result
    steps:
      - { call: callTool, params: { name: count, arguments: { to: 3 } }, options: { progress: true } }
      - expect: tools/call
        returns: { content: [{ text: counted to 3 }] }
        progress: [{ progress: 1, total: 3, message: step 1 }, { progress: 2 }, { progress: 3 }]

  - name: each call gets only its own reports
    steps:
      - { call: callTool, params: { name: mirror }, options: { progress: true }, as: first }
      - { expect: tools/call, hold: true, as: first }
      - { call: callTool, params: { name: mirror }, options: { progress: true }, as: second }
      - { expect: tools/call, hold: true, as: second }
      - {
          of: first,
          send:
            { jsonrpc: "2.0", method: notifications/progress, params: { progressToken: "${token}", progress: 0.5 } },
        }
      - {
          of: second,
          send: { jsonrpc: "2.0", method: notifications/progress, params: { progressToken: other, progress: 9 } },
        }
      - { of: second, serve: true, returns: {}, progress: [] }
      - { of: first, serve: true, returns: {}, progress: [{ progress: 0.5, total: { $absent: true } }] }
