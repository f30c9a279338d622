cases:
  - name: a list keeps schemas and annotations
    server: { pageSize: 1 }
    steps:
      - call: listTools
      - expect: tools/list
        params: { cursor: { $absent: true } }
        returns:
          nextCursor: { $absent: false }
          tools:
            - name: add
              description: Adds two numbers.
              annotations: { $exact: { readOnlyHint: true, openWorldHint: false } }
              outputSchema: { $exact: { type: object, properties: { sum: { type: number } }, required: [sum] } }

  - name: a call sends its arguments and returns text
    steps:
      - { call: callTool, params: { name: echo, arguments: { text: &text "a \"quote\", \\, é世🎻\n\t\u0001\u2028" } } }
      - expect: tools/call
        params: { name: echo, arguments: { $exact: { text: *text } } }
        returns: { content: [{ $exact: { type: text, text: *text } }] }

  - name: only a modern call carries metadata
    steps:
      - { call: callTool, params: { name: mirror } }
      - only: { era: modern }
        expect: tools/call
        params: { _meta: { io.modelcontextprotocol/protocolVersion: "2026-07-28", progressToken: { $absent: true } } }
        headers: { mcp-method: tools/call, mcp-name: mirror, mcp-protocol-version: "2026-07-28" }
      - only: { era: legacy }
        expect: tools/call
        params: { _meta: { $absent: true } }
        headers: { mcp-method: { $absent: true }, mcp-protocol-version: "2025-11-25" }
      - returns: { structuredContent: { $exact: {} } }

  - name: a call's own metadata goes along, but cannot replace the protocol's
    steps:
      - only: { era: modern }
        call: callTool
        params: { name: mirror }
        options:
          { progress: true, meta: { example/id: [1], io.modelcontextprotocol/protocolVersion: x, progressToken: x } }
      - {
          only: { era: legacy },
          call: callTool,
          params: { name: mirror },
          options: { progress: true, meta: { example/id: [1] } },
        }
      - { expect: tools/call, params: { _meta: { example/id: [1], progressToken: { $not: x } } }, returns: {} }

  - name: structured content comes back whole
    steps:
      - call: callTool
        params: { name: mirror, arguments: &data { list: [1, 2.5, null, true], empty: {}, "": { 'k"ey': "" } } }
      - { expect: tools/call, returns: { structuredContent: { $exact: *data } } }

  - name: large integers are unchanged both ways
    steps:
      - call: callTool
        params:
          name: mirror
          arguments: &big { orderId: 9007199254740993, low: -9223372036854775809, high: 123456789012345678901234567890 }
      - { expect: tools/call, params: { arguments: *big }, returns: { structuredContent: *big } }

  - name: every kind of content block is read
    allow: [tools/call]
    steps:
      - call: callTool
        params: { name: media }
        returns:
          content:
            - { type: text, annotations: { audience: [user], priority: 0.5 } }
            - { type: image, mimeType: image/png, data: { $matches: ^iVBOR } }
            - { type: audio, mimeType: audio/wav }
            - { type: resource_link, uri: "memo:///welcome", name: welcome }
            - { type: resource, resource: { uri: "memo:///inline", text: inline } }

  - name: a tool's own failure is a result
    allow: [tools/call]
    steps:
      - { call: callTool, params: { name: fail, arguments: { how: result } }, returns: { isError: true } }

  - name: a 20 MB result is delivered
    allow: [tools/call]
    steps:
      - call: callTool
        params: { name: fill, arguments: { bytes: 20000000 } }
        returns: { content: [{ text: { $length: 20000000 } }] }

  - name: a 2 MB argument is sent
    steps:
      - { call: callTool, params: { name: echo, arguments: { text: { $repeat: [ab, 1000000] } } } }
      - {
          expect: tools/call,
          params: { arguments: { text: { $length: 2000000 } } },
          reply: { content: [] },
          returns: {},
        }
