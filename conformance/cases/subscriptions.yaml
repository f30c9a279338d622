cases:
  - name: list changes reach their callbacks
    callbacks: [onToolsChanged, onPromptsChanged, onResourcesChanged]
    allow:
      &upkeep [tools/call, subscriptions/listen, resources/subscribe, resources/unsubscribe, notifications/cancelled]
    steps:
      - {
          call: callTool,
          params: { name: touch, arguments: { what: tools } },
          returns: {},
          event: { onToolsChanged: {} },
        }
      - {
          call: callTool,
          params: { name: touch, arguments: { what: prompts } },
          returns: {},
          event: { onPromptsChanged: {} },
        }
      - {
          call: callTool,
          params: { name: touch, arguments: { what: resources } },
          returns: {},
          event: { onResourcesChanged: {} },
        }

  - name: a subscription brings updates until its last owner leaves
    callbacks: [onResourceUpdated]
    allow: *upkeep
    steps:
      - { call: subscribe, params: &a { uri: "memo:///a" }, returns: null }
      - { call: subscribe, params: *a, returns: null }
      - { call: subscribe, params: &b { uri: "memo:///b" }, returns: null }
      - { call: unsubscribe, params: *a, returns: null }
      - {
          call: callTool,
          params: &touchA { name: touch, arguments: { what: "memo:///a" } },
          returns: {},
          event: { onResourceUpdated: *a },
        }
      - { call: unsubscribe, params: *a, returns: null }
      # Lets the server notice that the old stream has closed.
      - pause: 100
      - { call: callTool, params: *touchA, returns: {} }
      - {
          call: callTool,
          params: { name: touch, arguments: { what: "memo:///b" } },
          returns: {},
          event: { onResourceUpdated: *b },
        }

  - name: a modern listener is replaced only once the new one is acknowledged
    eras: [modern]
    steps:
      - { call: subscribe, params: *a }
      - {
          expect: subscriptions/listen,
          as: old,
          params: { notifications: { $exact: { resourceSubscriptions: ["memo:///a"] } } },
          returns: null,
        }
      - { call: subscribe, params: *a, returns: null }
      - { call: subscribe, params: *b, as: second }
      - {
          expect: subscriptions/listen,
          as: second,
          hold: true,
          params: { notifications: { resourceSubscriptions: &both ["memo:///a", "memo:///b"] } },
        }
      - call: listPrompts
      - { expect: prompts/list, returns: {} }
      - { of: second, serve: true, returns: null }
      - { only: { transport: stdio }, expect: notifications/cancelled, params: { requestId: "${oldId}" } }
      - { only: { transport: http }, of: old, disconnected: true }

  - name: a legacy client subscribes and unsubscribes once for each URI
    eras: [legacy]
    steps:
      - { call: subscribe, params: *a }
      - { expect: resources/subscribe, params: *a, returns: null }
      - { call: subscribe, params: *a, returns: null }
      - { call: unsubscribe, params: *a, returns: null }
      - { call: unsubscribe, params: *a }
      - { expect: resources/unsubscribe, params: *a, returns: null }
      - { call: unsubscribe, params: *a, returns: null }

  - name: a refusal fails only its own subscription
    callbacks: [onResourceUpdated]
    allow: [tools/call]
    steps:
      - { call: subscribe, params: *a }
      - { only: { era: modern }, expect: subscriptions/listen, returns: null }
      - { only: { era: legacy }, expect: resources/subscribe, returns: null }
      - { call: subscribe, params: *b }
      - { only: { era: modern }, expect: subscriptions/listen, error: &no { code: -32602, message: not yours } }
      - { only: { era: legacy }, expect: resources/subscribe, error: *no }
      - fails: { kind: rpc, code: -32602 }
      - { call: callTool, params: *touchA, returns: {}, event: { onResourceUpdated: *a } }

  - name: what the acknowledgment leaves out is reported
    eras: [modern]
    callbacks: [onToolsChanged]
    allow: [server/discover, notifications/cancelled]
    steps:
      - connect: true
      - expect: subscriptions/listen
        params: { notifications: { $exact: { toolsListChanged: true } } }
        send: &emptyAck
          jsonrpc: "2.0"
          method: notifications/subscriptions/acknowledged
          params: { _meta: { io.modelcontextprotocol/subscriptionId: "${id}" }, notifications: {} }
        returns: null
        event: { onWarning: { $matches: toolsListChanged } }
      - { call: subscribe, params: *a }
      - { expect: subscriptions/listen, send: *emptyAck, fails: { kind: connect, message: { $matches: "memo:///a" } } }
      - { expect: subscriptions/listen, params: { notifications: { $exact: { toolsListChanged: true } } }, hold: true }

  - name: a refused listener is a warning, and calls go on
    eras: [modern]
    callbacks: [onToolsChanged]
    options: { reconnectDelay: 1 }
    allow: [server/discover, prompts/list]
    steps:
      - connect: true
      - { expect: subscriptions/listen, error: *no, returns: null, event: { onWarning: { $matches: not yours } } }
      - { call: listPrompts, pause: 100, returns: {} }

  - name: a listener that is never acknowledged does not hold up connecting
    eras: [modern]
    callbacks: [onToolsChanged]
    options: { backgroundWait: 100 }
    allow: [server/discover]
    steps:
      - connect: true
      - { expect: subscriptions/listen, hold: true, returns: null }

  - name: the policy can be a list of URIs
    callbacks: [onResourceUpdated]
    options: { resourceSubscriptions: ["memo:///a"] }
    allow: *upkeep
    steps:
      - { call: subscribe, params: *a, returns: null }
      - { call: unsubscribe, params: *a, returns: null }
      - { call: callTool, params: *touchA, returns: {}, event: { onResourceUpdated: *a } }

  - name: the policy can be all resources
    callbacks: [onResourceUpdated]
    options: { resourceSubscriptions: all }
    allow: [resources/list, tools/call, subscriptions/listen, resources/subscribe]
    steps:
      - call: callTool
        params: { name: touch, arguments: { what: "memo:///pixel" } }
        returns: {}
        event: { onResourceUpdated: { uri: "memo:///pixel" } }

  - name: a selector is asked again when the list changes
    options: { resourceSubscriptions: { prefix: "memo:" } }
    allow: [server/discover, initialize, notifications/initialized, notifications/cancelled, tools/call]
    steps:
      - connect: true
      - {
          expect: resources/list,
          reply: { ttlMs: 60000, resources: [{ name: a, uri: "memo:///a" }, { name: x, uri: "other:///x" }] },
        }
      - only: { era: modern }
        expect: subscriptions/listen
        params: { notifications: { $exact: { resourcesListChanged: true, resourceSubscriptions: ["memo:///a"] } } }
      - { only: { era: legacy }, expect: resources/subscribe, params: *a }
      - returns: null
      - { call: callTool, params: { name: touch, arguments: { what: resources } }, returns: {} }
      - { expect: resources/list, reply: { resources: [{ name: b, uri: "memo:///b" }] } }
      - {
          only: { era: modern },
          expect: subscriptions/listen,
          params: { notifications: { resourceSubscriptions: ["memo:///b"] } },
        }
      - { only: { era: legacy }, expect: resources/unsubscribe, params: *a }
      - { only: { era: legacy }, expect: resources/subscribe, params: *b }

  - name: a dropped modern listener comes back with the filter as it is by then, and says so
    eras: [modern]
    callbacks: [onResourceUpdated, onReconnect]
    options: { reconnectDelay: 10 }
    allow: [tools/call, notifications/cancelled]
    steps:
      - { call: subscribe, params: *a }
      - { expect: subscriptions/listen, returns: null }
      - drop: true
      - { expect: subscriptions/listen, as: retry, hold: true }
      - { call: callTool, params: { name: mirror }, returns: {} }
      - { call: subscribe, params: *b, as: second }
      - { of: retry, pause: 100, reply: { _meta: { io.modelcontextprotocol/subscriptionId: "${id}" } } }
      - { expect: subscriptions/listen, params: { notifications: { resourceSubscriptions: *both } } }
      - { of: second, returns: null, event: { onReconnect: { $absent: false } } }
      - { call: callTool, params: *touchA, returns: {}, event: { onResourceUpdated: *a } }

  - name: a listener that the server cancels comes back
    eras: [modern]
    transports: [stdio]
    callbacks: [onReconnect]
    options: { reconnectDelay: 10 }
    steps:
      - { call: subscribe, params: *a }
      - { expect: subscriptions/listen, returns: null }
      - send: { jsonrpc: "2.0", method: notifications/cancelled, params: { requestId: "${id}" } }
      - { expect: subscriptions/listen, event: { onReconnect: { $matches: ended } } }

  - name: a legacy child that dies is started again, with its subscriptions
    eras: [legacy]
    transports: [stdio]
    callbacks: [onReconnect]
    options: { reconnectDelay: 10 }
    steps:
      - { call: subscribe, params: *a }
      - { expect: resources/subscribe, returns: null }
      - exit: 9
      - { expect: resources/subscribe, params: *a, event: { onReconnect: { $matches: exit status 9 } } }

  - name: a dropped legacy stream is resumed, and an ended session gets its subscriptions back
    eras: [legacy]
    transports: [http]
    callbacks: [onReconnect]
    options: { resourceSubscriptions: ["memo:///a"], reconnectDelay: 10 }
    allow: [server/discover, notifications/initialized]
    steps:
      - connect: true
      - expect: initialize
      - { expect: GET, as: stream, headers: { last-event-id: { $absent: true } }, write: ["id: 41\ndata:\n\n"] }
      - { expect: resources/subscribe, returns: null }
      - { of: stream, end: true }
      - {
          expect: GET,
          headers: { last-event-id: "41" },
          write: [": back\n\n"],
          event: { onReconnect: { $absent: false } },
        }
      - drop: true
      - { expect: GET, http: { status: 404 } }
      - expect: initialize
      - { expect: GET, headers: { last-event-id: { $absent: true } } }
      - { expect: resources/subscribe, params: *a, event: { onReconnect: { $absent: false } } }

  - name: a legacy server without a stream cannot be subscribed to
    eras: [legacy]
    transports: [http]
    steps:
      - { call: subscribe, params: *a }
      - { expect: GET, http: { status: 405 }, fails: { kind: connect, status: 405 } }
