cases:
  - name: only what has a handler is announced
    handlers: [elicitation]
    options: { roots: [] }
    allow: [notifications/initialized]
    steps:
      - connect: true
      - expect: server/discover
        params:
          _meta:
            io.modelcontextprotocol/clientCapabilities:
              $exact: { roots: {}, elicitation: { form: {} }, extensions: { io.modelcontextprotocol/tasks: {} } }
      - only: { era: legacy }
        expect: initialize
        params: { capabilities: { $exact: { roots: { listChanged: true }, elicitation: { form: {} } } } }
      - returns: null

  - name: a form is answered, with its defaults filled in
    handlers: [elicitation]
    allow: &rounds [tools/call, response]
    steps:
      - { call: callTool, params: { name: welcome } }
      - event:
          {
            elicitation:
              {
                message: { $matches: who is there },
                requestedSchema: { properties: { greeting: { default: Hello } } },
              },
          }
      - { answer: { action: accept, content: { name: Ada } }, returns: { content: [{ text: "Hello, Ada" }] } }
      - { call: callTool, params: { name: welcome }, event: { elicitation: {} } }
      - {
          answer: { action: accept, content: { name: Ada, greeting: Hi } },
          returns: { content: [{ text: "Hi, Ada" }] },
        }

  - name: a declined form gets no defaults
    handlers: [elicitation]
    allow: *rounds
    steps:
      - { call: callTool, params: { name: welcome }, event: { elicitation: {} } }
      - { answer: { action: decline }, returns: { content: [{ text: decline }] } }

  - name: a page goes to its own handler
    handlers: [urlElicitation]
    allow: *rounds
    steps:
      - { call: callTool, params: { name: visit }, event: { urlElicitation: { url: "https://example.com/sign-in" } } }
      - { answer: { action: accept }, returns: { content: [{ text: accept }] } }

  - name: a request without a mode is a form, and every kind of default is applied
    eras: [legacy]
    handlers: [elicitation]
    steps:
      - { call: callTool, params: { name: mirror } }
      - expect: tools/call
        as: call
        send:
          jsonrpc: "2.0"
          id: 0
          method: elicitation/create
          params:
            message: Settings
            requestedSchema:
              type: object
              properties:
                age: { type: integer, default: 30 }
                score: { type: number, default: 95.5 }
                sure: { type: boolean, default: false }
                size: { type: string, enum: [s, m], default: m }
                tags: { type: array, items: { type: string, enum: [a, b] }, default: [a] }
                note: { type: string }
        event: { elicitation: { message: Settings } }
      - answer: { action: accept }
        expect: response
        message: { id: 0, result: { content: { $exact: { age: 30, score: 95.5, sure: false, size: m, tags: [a] } } } }
      - { of: call, serve: true, returns: {} }

  - name: a mode without a handler is refused on a legacy connection
    eras: [legacy]
    handlers: [elicitation]
    steps:
      - { call: callTool, params: { name: mirror } }
      - expect: tools/call
        as: call
        send:
          {
            jsonrpc: "2.0",
            id: 0,
            method: elicitation/create,
            params: { mode: url, message: Go, url: "https://example.com", elicitationId: e },
          }
      - { expect: response, message: { error: { code: -32602 } }, event: { onWarning: { $matches: url_?elicitation } } }
      - { of: call, serve: true, returns: {} }

  - name: a handler's failure stays on the client
    eras: [legacy]
    handlers: [elicitation]
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: welcome }, event: { elicitation: {} } }
      - refuse: a private detail
        expect: response
        message: { error: { code: -32603, message: { $not: { $matches: private } } } }
        event: { onWarning: { $matches: a private detail } }
      - fails: { kind: rpc }

  - name: the timeout rests while the user thinks, and other calls go on
    handlers: [elicitation]
    allow: *rounds
    steps:
      - { call: callTool, params: { name: mirror }, returns: {} }
      - {
          call: callTool,
          params: { name: welcome },
          options: { timeout: 1000 },
          as: asking,
          event: { elicitation: {} },
        }
      - { call: callTool, params: { name: mirror }, returns: {} }
      - pause: 1200
      - { answer: { action: decline }, of: asking, returns: { content: [{ text: decline }] } }

  - name: cancelling during a question ends the call at once and tells the handler
    handlers: [elicitation]
    allow: [notifications/cancelled]
    steps:
      - { call: callTool, params: { name: welcome } }
      - { expect: tools/call, event: { elicitation: {} } }
      - { cancel: true, fails: { kind: cancelled }, event: { onAbandoned: elicitation } }

  - name: closing during a question tells the handler
    handlers: [elicitation]
    steps:
      - { call: callTool, params: { name: welcome }, as: asking }
      - { expect: tools/call, event: { elicitation: {} } }
      - { close: true, returns: null, event: { onAbandoned: elicitation } }
      - { of: asking, fails: { kind: closed } }

  - name: a legacy server may ask on its own stream, and withdraw the question
    eras: [legacy]
    transports: [http]
    handlers: [elicitation]
    allow: [server/discover, initialize, notifications/initialized]
    steps:
      - connect: true
      - expect: GET
        send:
          {
            jsonrpc: "2.0",
            id: q,
            method: elicitation/create,
            params: { message: Hi, requestedSchema: { type: object, properties: {} } },
          }
        returns: null
        event: { elicitation: { message: Hi } }
      - {
          send: { jsonrpc: "2.0", method: notifications/cancelled, params: { requestId: q } },
          event: { onAbandoned: elicitation },
        }

  - name: a legacy server's demand to visit pages first reaches the caller
    eras: [legacy]
    steps:
      - { call: callTool, params: { name: pay } }
      - expect: tools/call
        error:
          {
            code: -32042,
            message: Sign in,
            data: &pages { elicitations: [{ mode: url, message: Go, url: "https://example.com", elicitationId: e }] },
          }
        fails: { kind: rpc, code: -32042, data: *pages }
