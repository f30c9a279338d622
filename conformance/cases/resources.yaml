cases:
  - name: resources and templates are listed
    steps:
      - call: resources
      - {
          expect: resources/list,
          returns: [{ name: badge }, { uri: "memo:///pixel" }, { uri: "memo:///welcome", mimeType: text/plain }],
        }
      - call: resourceTemplates
      - { expect: resources/templates/list, returns: [{ name: note, uriTemplate: "note:///{name}" }] }

  - name: text and bytes are read
    allow: [resources/read]
    steps:
      - call: readResource
        params: { uri: "memo:///welcome" }
        returns: { contents: [{ uri: "memo:///welcome", text: Welcome to the reference server. }] }
      - call: readResource
        params: { uri: "memo:///pixel" }
        returns: { contents: [{ blob: { $matches: ^iVBOR }, text: { $absent: true } }] }

  - name: a missing resource has its era's error code
    steps:
      - { call: readResource, params: { uri: "memo:///nothing" } }
      - expect: resources/read
      - { only: { era: modern }, fails: { kind: rpc, code: -32602, data: { uri: "memo:///nothing" } } }
      - { only: { era: legacy }, fails: { kind: rpc, code: -32002, data: { uri: "memo:///nothing" } } }

  - name: a URI that is not plain ASCII is encoded in the header
    eras: [modern]
    transports: [http]
    steps:
      - { call: readResource, params: { uri: "note:///é\r\nx: y" } }
      - expect: resources/read
        headers: { mcp-name: "=?base64?bm90ZTovLy/DqQ0KeDogeQ==?=", x: { $absent: true } }
        returns: { contents: [{ uri: "note:///é\r\nx: y" }] }
