cases:
  - name: noise on stdout is skipped, and a line may come in pieces
    transports: [stdio]
    steps:
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        write:
          - "Server v1 ready\r\n\n42\n{\"level\":\"info\",\"id\":\"x\"}\n{broken\n"
          - { hex: fffe0a }
          - "\uFEFF{\"result\":{\"content\":[{\"text\":\""
          - { hex: f09f }
          - { hex: 8ebb }
          - "\",\"type\":\"text\"}]},\"jsonrpc\":\"2.0\",\"id\":${id}}\r"
          - "\n"
        returns: { content: [{ type: text, text: 🎻 }] }

  - name: a child gets its arguments untouched, its folder, and little of the environment
    eras: [modern]
    transports: [stdio]
    endpoint: { args: ["${relay}", "${port}", "a b; $HOME `x`", ""], env: { GIVEN: "yes", HOME: /elsewhere }, cwd: / }
    steps:
      - child:
          args: ["a b; $HOME `x`", ""]
          cwd: /
          env: { GIVEN: "yes", HOME: /elsewhere, PATH: { $absent: false }, SEXTET_SECRET: { $absent: true } }

  - name: the whole environment is opt-in
    eras: [modern]
    transports: [stdio]
    endpoint: { inheritEnv: true }
    steps:
      - child: { env: { SEXTET_SECRET: for the driver only } }

  - name: a missing command is named
    eras: [modern]
    transports: [stdio]
    endpoint: { command: sextet-no-such-command }
    steps:
      - { connect: true, fails: { kind: connect, message: { $matches: start sextet-no-such-command } } }

  - name: a child that never comes up is reported with its status and stderr
    eras: [legacy]
    transports: [stdio]
    steps:
      - connect: true
      - { expect: server/discover, exit: 2 }
      - expect: initialize
        stderr: "API_KEY is not set\n"
        exit: 2
        fails: { kind: connect, message: { $matches: "exit status 2.*API_KEY is not set" } }

  - name: an exit fails a tool call at once, and the next call starts a new child
    transports: [stdio]
    steps:
      - { call: callTool, params: { name: pay } }
      - expect: tools/call
        stderr: "out of memory\n"
        exit: 3
        fails: { kind: outcome_unknown, message: { $matches: "exit status 3.*out of memory" } }
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, returns: { structuredContent: {} } }

  - name: a read is sent again to a new child
    transports: [stdio]
    steps:
      - call: listPrompts
      - { expect: prompts/list, exit: 1 }
      - { expect: prompts/list, returns: { prompts: { $length: 3 } } }

  - name: a response just before an exit is delivered
    eras: [modern]
    transports: [stdio]
    steps:
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, reply: { content: [] }, exit: 0, returns: { content: [] } }

  - name: a flood on stderr blocks nothing, and only its end is kept
    eras: [modern]
    transports: [stdio]
    steps:
      - { call: callTool, params: { name: pay } }
      - { expect: tools/call, stderr: "the start\n", hold: true }
      - stderr: { $repeat: ["noise noise noise\n", 50000] }
      - stderr: "the end\n"
        exit: 1
        fails: { kind: outcome_unknown, message: { $matches: the end, $not: { $matches: the start } } }

  - name: stderr goes to its callback line by line
    eras: [modern]
    transports: [stdio]
    callbacks: [onStderr]
    steps:
      - { stderr: "one\r\ntwö\n", event: { onStderr: one } }
      - event: { onStderr: twö }
