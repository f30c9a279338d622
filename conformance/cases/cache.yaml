cases:
  - name: a fresh page is served again, and only for the same cursor
    eras: [modern]
    server: &minute { ttlMs: 60000 }
    steps:
      - call: listPrompts
      - {
          expect: prompts/list,
          reply: { prompts: [{ name: a }], nextCursor: n, ttlMs: 60000, cacheScope: private },
          returns: {},
        }
      - call: prompts
      - {
          expect: prompts/list,
          params: { cursor: n },
          reply: { prompts: [{ name: b }], ttlMs: 60000 },
          returns: &both [{ name: a }, { name: b }],
        }
      - { call: prompts, returns: *both }
      - { call: listPrompts, options: { refresh: true } }
      - { expect: prompts/list, returns: { prompts: { $length: 3 } } }
      - { call: listPrompts, returns: { prompts: { $length: 3 } } }

  - name: zero, negative, absent and expired times all mean stale
    eras: [modern]
    transports: [http]
    steps:
      - call: listPrompts
      - { expect: prompts/list, reply: { prompts: [], ttlMs: 0 }, returns: {} }
      - call: listPrompts
      - { expect: prompts/list, reply: { prompts: [], ttlMs: -5 }, returns: {} }
      - call: listPrompts
      - { expect: prompts/list, send: { jsonrpc: "2.0", id: "${id}", result: { prompts: [] } }, returns: {} }
      - call: listPrompts
      - { expect: prompts/list, reply: { prompts: [], ttlMs: 20 }, returns: {} }
      - pause: 100
      - call: listPrompts
      - { expect: prompts/list, returns: {} }

  - name: reads are not cached by default
    eras: [modern]
    server: *minute
    steps:
      - times: 2
        steps:
          - { call: readResource, params: &welcome { uri: "memo:///welcome" } }
          - { expect: resources/read, returns: {} }

  - name: with the option a read is cached, until its resource changes
    eras: [modern]
    server: *minute
    options: { readCache: true, resourceSubscriptions: ["memo:///welcome"] }
    callbacks: [onResourceUpdated]
    allow: [subscriptions/listen, tools/call]
    steps:
      - { call: readResource, params: *welcome }
      - { expect: resources/read, returns: {} }
      - { call: readResource, params: *welcome, returns: { contents: [*welcome] } }
      - { call: readResource, params: { uri: "memo:///pixel" } }
      - { expect: resources/read, returns: {} }
      - {
          call: callTool,
          params: { name: touch, arguments: { what: "memo:///welcome" } },
          returns: {},
          event: { onResourceUpdated: {} },
        }
      - { call: readResource, params: *welcome }
      - { expect: resources/read, returns: {} }

  - name: a result that took input is not cached
    eras: [modern]
    server: *minute
    options: { readCache: true }
    handlers: [elicitation]
    allow: [resources/read]
    steps:
      - times: 2
        steps:
          - { call: readResource, params: { uri: "memo:///badge" }, event: { elicitation: {} } }
          - {
              answer: { action: accept, content: { name: "guest ${n}" } },
              returns: { contents: [{ text: "guest ${n}" }] },
            }

  - name: a private result never crosses credentials, and a public one may
    eras: [modern]
    transports: [http]
    steps:
      - { call: listPrompts, options: &first { headers: { Authorization: Bearer first } } }
      - { expect: prompts/list, reply: { prompts: [{ name: mine }], ttlMs: 60000, cacheScope: private }, returns: {} }
      - { call: listPrompts, options: *first, returns: { prompts: [{ name: mine }] } }
      - { call: listPrompts, options: { headers: { authorization: Bearer second } } }
      - { expect: prompts/list, reply: { prompts: [], ttlMs: 60000, cacheScope: public }, returns: { prompts: [] } }
      - { call: listPrompts, returns: { prompts: [] } }
      - { call: listPrompts, options: { headers: { x-tenant: other } } }
      - { expect: prompts/list, returns: {} }
      - { call: listPrompts, options: { meta: { example/tenant: other } } }
      - { expect: prompts/list, returns: {} }

  - name: a page that a change notice overtakes is not kept
    eras: [modern]
    server: *minute
    steps:
      - call: listPrompts
      - {
          expect: prompts/list,
          send: { jsonrpc: "2.0", method: notifications/prompts/list_changed },
          serve: true,
          returns: {},
        }
      - call: listPrompts
      - { expect: prompts/list, returns: {} }
      - { call: listPrompts, returns: {} }

  - name: a cursor that no longer holds discards the pages before it
    eras: [modern]
    transports: [http]
    steps:
      - call: prompts
      - { expect: prompts/list, reply: { prompts: [], nextCursor: gone, ttlMs: 60000 } }
      - { expect: prompts/list, fails: { kind: rpc, code: -32602 } }
      - call: prompts
      - { expect: prompts/list, params: { cursor: { $absent: true } }, returns: { $length: 3 } }

  - name: the oldest entry goes when the cache is full
    eras: [modern]
    transports: [http]
    options: { readCache: true, maxCacheBytes: 3000 }
    steps:
      - times: 3
        steps:
          - { call: readResource, params: { uri: "a:${n}" } }
          - {
              expect: resources/read,
              reply: { contents: [{ uri: "a:${n}", text: { $repeat: [x, 1000] } }], ttlMs: 60000 },
              returns: {},
            }
      - { call: readResource, params: { uri: "a:3" }, returns: {} }
      - { call: readResource, params: { uri: "a:1" } }
      - { expect: resources/read, reply: { contents: [] }, returns: { contents: [] } }

  - name: a malformed result is not kept
    eras: [modern]
    steps:
      - call: listPrompts
      - { expect: prompts/list, reply: { prompts: 5, ttlMs: 60000 }, fails: { kind: invalid_response } }
      - call: listPrompts
      - { expect: prompts/list, returns: { prompts: { $length: 3 } } }
