cases:
  - name: 100 calls are in flight at once, and each gets its own result
    steps:
      - times: 100
        steps:
          - { call: callTool, params: { name: echo, arguments: { text: "call ${n}" } }, as: "call ${n}" }
          - { expect: tools/call, hold: true, as: "call ${n}" }
      - { of: call 100, serve: true, returns: { content: [{ text: call 100 }] } }
      - { times: 99, steps: [{ of: "call ${n}", serve: true }] }
      - { times: 99, steps: [{ of: "call ${n}", returns: { content: [{ text: "call ${n}" }] } }] }

  - name: large calls that start together are not mixed up
    allow: [tools/call]
    steps:
      - times: 12
        steps:
          - {
              call: callTool,
              params: { name: mirror, arguments: { n: "${n}", pad: { $repeat: [x, 100000] } } },
              as: "call ${n}",
            }
      - {
          times: 12,
          steps: [{ of: "call ${n}", returns: { structuredContent: { n: "${n}", pad: { $length: 100000 } } } }],
        }

  - name: one failure leaves its sibling alone
    steps:
      - { call: callTool, params: { name: mirror }, as: sibling }
      - { expect: tools/call, hold: true, as: sibling }
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, reply: { content: 42 }, fails: { kind: invalid_response } }
      - { of: sibling, serve: true, returns: { structuredContent: {} } }
