# These prove that the runner can fail. Each passes only if it fails in the stated way.
cases:
  - name: a wrong result fails
    eras: [modern]
    transports: [http]
    mustFail: callTool.result.content.0.text differs
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: echo, arguments: { text: a } }, returns: { content: [{ text: b }] } }

  - name: a wrong message fails
    eras: [modern]
    transports: [http]
    mustFail: message.params.name differs
    steps:
      - { call: getPrompt, params: { name: a } }
      - { expect: prompts/get, params: { name: b } }

  - name: an unexpected request fails
    eras: [modern]
    transports: [stdio]
    mustFail: unexpected notifications/cancelled
    steps:
      - call: listTools
      - { expect: tools/list, hold: true }
      - { cancel: true, fails: { kind: cancelled } }

  - name: a message that breaks the schema fails
    eras: [legacy]
    transports: [http]
    mustFail: invalid message
    steps:
      - { call: setLogLevel, params: { level: loud } }
      - { expect: logging/setLevel, returns: null }
