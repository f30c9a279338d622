cases:
  - name: marked arguments are mirrored, and encoded where they must be
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: { name: route, arguments: { region: west, urgent: false, target: { shard: -7 } } } }
      - {
          expect: tools/call,
          headers: { mcp-param-region: west, mcp-param-urgent: "false", mcp-param-shard: "-7" },
          returns: {},
        }
      - { call: callTool, params: { name: route, arguments: { region: "größe", urgent: null } } }
      - expect: tools/call
        headers:
          {
            mcp-param-region: "=?base64?Z3LDtsOfZQ==?=",
            mcp-param-urgent: { $absent: true },
            mcp-param-shard: { $absent: true },
          }
        returns: {}
      - { call: callTool, params: { name: route, arguments: { region: "" } } }
      - { expect: tools/call, headers: { mcp-param-region: "" }, returns: {} }

  - name: an integer beyond the safe range, or a header of the user's in their place, is refused
    eras: [modern]
    transports: [http]
    steps:
      - {
          call: callTool,
          params: { name: route, arguments: { target: { shard: 9007199254740993 } } },
          fails: { kind: config },
        }
      - { call: listPrompts, options: { headers: { Mcp-Param-Region: east } }, fails: { kind: config } }

  - name: a legacy call has none
    eras: [legacy]
    transports: [http]
    steps:
      - { call: callTool, params: { name: route, arguments: { region: west } } }
      - { expect: tools/call, headers: { mcp-param-region: { $absent: true } }, returns: {} }

  - name: a tool with a bad mark is left out where headers are sent
    eras: [modern]
    steps:
      - call: tools
      - expect: tools/list
        reply:
          tools:
            - { name: bad, inputSchema: { type: object, properties: { a: { type: number, x-mcp-header: A } } } }
            - { name: good, inputSchema: { type: object } }
      - {
          only: { transport: http },
          returns: [{ name: good }],
          event: { onWarning: { $matches: "tool bad.*not on a string" } },
        }
      - { only: { transport: stdio }, returns: [{ name: bad }, { name: good }] }

  - name: a mismatch lists again, past the cache, and the call is sent once more
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: &west { name: route, arguments: { region: west } } }
      - { expect: tools/list, reply: { ttlMs: 60000, tools: [{ name: route, inputSchema: { type: object } }] } }
      - { expect: tools/call, headers: { mcp-param-region: { $absent: true } } }
      - expect: tools/list
      - { expect: tools/call, headers: { mcp-param-region: west }, returns: { structuredContent: { region: west } } }

  - name: a second mismatch is reported
    eras: [modern]
    transports: [http]
    steps:
      - { call: callTool, params: *west }
      - { times: 2, steps: [{ expect: tools/call, error: { code: -32020, message: no match } }] }
      - fails: { kind: rpc, code: -32020 }
