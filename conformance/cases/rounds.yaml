cases:
  - name: a prompt and a read can ask too
    handlers: [elicitation]
    allow: [prompts/get, resources/read, response]
    steps:
      - { call: getPrompt, params: { name: introduce }, event: { elicitation: {} } }
      - {
          answer: &ada { action: accept, content: { name: Ada } },
          returns: { messages: [{ content: { text: I am Ada. } }] },
        }
      - { call: readResource, params: { uri: "memo:///badge" }, event: { elicitation: {} } }
      - { answer: *ada, returns: { contents: [{ text: Ada }] } }

  - name: each round has the first request, its own answers, and the state unchanged
    eras: [modern]
    handlers: [urlElicitation]
    options: { roots: [{ uri: "file:///a" }] }
    steps:
      - { call: callTool, params: &first { name: pay, arguments: { sum: 9007199254740993 } } }
      - expect: tools/call
        params: { requestState: { $absent: true }, inputResponses: { $absent: true } }
        reply:
          resultType: input_required
          requestState: &state " {\"é\": \\ \u0001 "
          inputRequests:
            where: &where { method: roots/list }
            'the "page"': { method: elicitation/create, params: { mode: url, message: Go, url: "https://example.com" } }
        event: { urlElicitation: {} }
      - answer: { action: accept }
        expect: tools/call
        params:
          arguments: { sum: 9007199254740993 }
          requestState: *state
          inputResponses: { $exact: { where: { roots: [{ uri: "file:///a" }] }, 'the "page"': { action: accept } } }
        reply: { resultType: input_required, inputRequests: { again: *where } }
      - expect: tools/call
        params: { name: pay, requestState: { $absent: true }, inputResponses: { again: {}, where: { $absent: true } } }
        reply: { resultType: input_required, requestState: "" }
      - expect: tools/call
        params: { requestState: "", inputResponses: { $absent: true } }
        reply: { resultType: complete, content: [] }
        returns: { content: [] }
      - { call: callTool, params: *first }
      - { expect: tools/call, params: { requestState: { $absent: true } }, reply: { content: [] }, returns: {} }

  - name: the round limit names its option
    eras: [modern]
    options: { roots: [], maxInputRounds: 2 }
    steps:
      - { call: getPrompt, params: { name: a } }
      - {
          times: 3,
          steps:
            [
              {
                expect: prompts/get,
                reply: &askRoots { resultType: input_required, inputRequests: { where: *where } },
              },
            ],
        }
      - fails: { kind: limit, message: { $matches: max_?input_?rounds } }

  - name: a request without a handler names the option
    eras: [modern]
    steps:
      - { call: callTool, params: { name: a } }
      - {
          expect: tools/call,
          reply: *askRoots,
          fails: { kind: input_unavailable, message: { $matches: option roots } },
        }
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        reply: { resultType: input_required, inputRequests: { a: { method: example/riddle } } }
        fails: { kind: input_unavailable, message: { $matches: example/riddle } }

  - name: a handler that fails fails only its call
    eras: [modern]
    handlers: [elicitation]
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: welcome }, event: { elicitation: {} } }
      - { refuse: no terminal, fails: { kind: input_unavailable, message: { $matches: no terminal } } }
      - { call: callTool, params: { name: mirror }, returns: {} }

  - name: asking for nothing, or on a list, is invalid
    eras: [modern]
    steps:
      - { call: callTool, params: { name: a } }
      - { expect: tools/call, reply: { resultType: input_required }, fails: { kind: invalid_response } }
      - call: listPrompts
      - { expect: prompts/list, reply: *askRoots, fails: { kind: invalid_response } }
