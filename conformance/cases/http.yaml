cases:
  - name: calls one after another share connections
    transports: [http]
    allow: [tools/call]
    steps: &pooled
      - { times: 20, steps: [{ call: callTool, params: { name: mirror }, returns: { structuredContent: {} } }] }
      - connections: 4

  - name: streamed replies share connections too
    transports: [http]
    server: { alwaysStream: true }
    allow: [tools/call]
    steps: *pooled

  - name: a 20 MB event is delivered
    eras: [modern]
    transports: [http]
    server: { alwaysStream: true }
    allow: [tools/call]
    steps:
      - call: callTool
        params: { name: fill, arguments: { bytes: 20000000 } }
        returns: { content: [{ text: { $length: 20000000 } }] }

  - name: TLS works with a trusted authority
    transports: [http]
    server: { tls: true }
    options: { caFile: "${caFile}" }
    allow: [tools/call]
    steps: *pooled

  - name: TLS refuses an unknown authority
    eras: [modern]
    transports: [http]
    server: { tls: true }
    steps:
      - { connect: true, fails: { kind: connect, message: { $matches: cert } } }

  - name: TLS refuses a certificate for another name
    eras: [modern]
    transports: [http]
    server: { tls: true }
    endpoint: { url: "https://localhost:${port}/mcp" }
    options: { caFile: "${caFile}" }
    steps:
      - { connect: true, fails: { kind: connect } }

  - name: a missing authority file is a configuration error
    eras: [modern]
    transports: [http]
    server: { tls: true }
    options: { caFile: "${caFile}.missing" }
    steps:
      - { connect: true, fails: { kind: config, message: { $matches: ca.pem.missing } } }

  - name: a server that is down is named, without the query
    eras: [modern]
    transports: [http]
    endpoint: { url: "http://127.0.0.1:${port}/mcp?key=secret" }
    steps:
      - stopListening: true
      - connect: true
        fails:
          { kind: connect, message: { $matches: "reach http://127.0.0.1:${port}/mcp", $not: { $matches: secret } } }

  - name: a URL that is not HTTP is a configuration error
    eras: [modern]
    transports: [http]
    endpoint: { url: "ftp://127.0.0.1:${port}/mcp" }
    steps:
      - { connect: true, fails: { kind: config } }

  - name: a password in the URL is refused without being shown
    eras: [modern]
    transports: [http]
    endpoint: { url: "http://me:secret@127.0.0.1:${port}/mcp" }
    steps:
      - { connect: true, fails: { kind: config, message: { $not: { $matches: secret } } } }

  - name: the client's headers and a call's own go along
    transports: [http]
    endpoint: { url: "http://127.0.0.1:${port}/mcp?tenant=a%20b" }
    options: { headers: { Authorization: Bearer abc, X-Team: red } }
    steps:
      - { call: listTools, options: { headers: { x-team: blue } } }
      - {
          expect: tools/list,
          path: "/mcp?tenant=a%20b",
          headers: { authorization: Bearer abc, x-team: blue },
          returns: {},
        }
      - call: listPrompts
      - { expect: prompts/list, headers: { x-team: red }, returns: {} }

  - name: a header cannot smuggle another, or replace the protocol's
    eras: [modern]
    transports: [http]
    steps:
      - { call: listTools, options: { headers: { x-team: "a\r\nx-admin: 1" } }, fails: { kind: config } }
      - { call: listTools, options: { headers: { Mcp-Method: other } }, fails: { kind: config } }

  - name: a refusal has its status and body, but no credential
    transports: [http]
    options: { headers: { authorization: Bearer hunter2 } }
    steps:
      - call: listTools
      - expect: tools/list
        http: { status: 403, headers: { set-cookie: a=b, x-reason: scope }, body: token hunter2 is not enough }
        fails:
          kind: auth
          status: 403
          body: token [redacted] is not enough
          headers: { x-reason: scope, set-cookie: { $absent: true } }
      - call: listTools
      - expect: tools/list
        http: { status: 400, body: { error: bad token hunter2 } }
        fails: { kind: connect, status: 400, message: { $matches: bad token, $not: { $matches: hunter2 } } }

  - name: a web page or broken JSON is an invalid response
    eras: [modern]
    transports: [http]
    steps:
      - call: listTools
      - expect: tools/list
        http: { status: 200, headers: { content-type: text/html }, body: <h1>Log in</h1> }
        fails: { kind: invalid_response, message: { $matches: text/html }, body: <h1>Log in</h1> }
      - call: listTools
      - expect: tools/list
        http: { status: 200, headers: { content-type: application/json }, body: '{"jsonrpc":' }
        fails: { kind: invalid_response }

  - name: a redirect within the origin is followed
    transports: [http]
    options: { headers: { authorization: Bearer abc } }
    steps:
      - { call: callTool, params: { name: mirror } }
      - { expect: tools/call, http: { status: 307, headers: { location: /mcp/ } } }
      - { expect: tools/call, path: /mcp/, headers: { authorization: Bearer abc }, returns: {} }

  - name: a redirect to another origin is refused
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: { name: mirror } }
      - {
          expect: tools/call,
          http: { status: 308, headers: { location: "http://localhost:${port}/mcp" } },
          fails: { kind: blocked },
        }

  - name: a redirect loop is refused
    eras: [modern]
    transports: [http]
    options: { maxRedirects: 2 }
    steps:
      - call: listTools
      - { times: 3, steps: [{ expect: tools/list, http: { status: 307, headers: { location: /mcp } } }] }
      - fails: { kind: limit, message: { $matches: max_?redirects } }

  - name: a media type may have parameters and capitals
    eras: [modern]
    transports: [http]
    steps:
      - call: listPrompts
      - expect: prompts/list
        http:
          status: 200
          headers: { content-type: Application/JSON; charset=UTF-8 }
          body: "\uFEFF{\n  \"result\": {\"prompts\": []},\n  \"id\": ${id},\n  \"jsonrpc\": \"2.0\"\n}\n"
        returns: { prompts: [] }

  - name: events are read as the standard says, however they are cut
    transports: [http]
    steps:
      - { call: callTool, params: { name: a } }
      - expect: tools/call
        write:
          - ": comment\r\n\r\nid: 1\r\ndata:\r\n\r\nevent: other\r\ndata: {}\r\n\r\ndata: not json\r\n\r\n"
          - "data: {\"jsonrpc\":\"2.0\",\"id\":${id},\r"
          - "\ndata: \"result\":{\"content\":[{\"type\":\"text\",\"text\":\""
          - { hex: e4b8 }
          - { hex: "96" }
          - "\"}]}}\r\n\r\n"
        returns: { content: [{ text: 世 }] }

  - name: a stream that stays open after its response is let go
    eras: [modern]
    transports: [http]
    steps:
      - call: listPrompts
      - {
          expect: prompts/list,
          send: { jsonrpc: "2.0", id: "${id}", result: { prompts: [] } },
          returns: { prompts: [] },
        }
      - disconnected: true

  - name: odd replies to a notification and to the optional stream do no harm
    eras: [legacy]
    transports: [http]
    callbacks: [onLog]
    allow: [server/discover, initialize, tools/list]
    steps:
      - connect: true
      - { expect: notifications/initialized, http: { status: 200, body: OK } }
      - { expect: GET, http: { status: 400, body: no streams here }, returns: null }
      - { call: listTools, returns: {} }

  - name: a JSON-RPC error does not repeat a credential
    transports: [http]
    steps:
      - { call: listPrompts, options: { headers: { x-api-key: hunter2 } } }
      - expect: prompts/list
        error: { code: 7, message: hunter2 has expired, data: { key: hunter2 } }
        fails: { kind: rpc, message: { $matches: "\\[redacted\\] has expired" }, data: { key: "[redacted]" } }

  - name: a client certificate is presented
    transports: [http, websocket]
    server: { tls: true, clientCertificates: true }
    options: { caFile: "${caFile}", certFile: "${certFile}", keyFile: "${keyFile}" }
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: mirror }, returns: { structuredContent: {} } }

  - name: a server that wants a client certificate refuses a client without one
    eras: [modern]
    transports: [http]
    server: { tls: true, clientCertificates: true }
    options: { caFile: "${caFile}", era: modern }
    steps:
      - { connect: true, fails: { kind: connect } }

  - name: a client certificate without its key is a configuration error
    eras: [modern]
    transports: [http]
    server: { tls: true }
    options: { certFile: "${certFile}" }
    steps:
      - { connect: true, fails: { kind: config, message: { $matches: key_?file } } }

  - name: plain HTTP goes through a proxy
    transports: [http]
    server: { proxy: true }
    options: { proxy: "${proxy}" }
    allow: [tools/call]
    steps: &proxied
      - { call: callTool, params: { name: mirror }, returns: { structuredContent: {} }, proxied: true }

  - name: TLS goes through a proxy
    eras: [modern]
    transports: [http, websocket]
    server: { proxy: true, tls: true }
    options: { proxy: "${proxy}", caFile: "${caFile}" }
    allow: [tools/call]
    steps: *proxied

  - name: a proxy that is no HTTP URL is refused without being shown
    eras: [modern]
    transports: [http]
    options: { proxy: "gopher://me:secret@127.0.0.1:${port}" }
    steps:
      - { connect: true, fails: { kind: config, message: { $not: { $matches: secret } } } }

  - name: the user's own HTTP client carries every request
    transports: [http]
    endpoint: { ownClient: true }
    steps:
      - { call: callTool, params: { name: count, arguments: { to: 1 } }, options: { progress: true } }
      - { expect: tools/call, headers: { x-own-client: "yes" }, returns: {}, progress: [{ progress: 1 }] }
      - { call: callTool, params: { name: pay } }
      - {
          expect: tools/call,
          http: { status: 307, headers: { location: "http://localhost:${port}/mcp" } },
          fails: { kind: blocked },
        }
