vectors:
  # The value of a mirrored header.
  headerValues:
    - { name: plain, input: "file:///a b.txt", output: "file:///a b.txt" }
    - { name: not ASCII, input: größe, output: "=?base64?Z3LDtsOfZQ==?=" }
    - { name: leading space, input: " a", output: "=?base64?IGE=?=" }
    - { name: trailing space, input: "a ", output: "=?base64?YSA=?=" }
    - { name: line break, input: "a\r\nb", output: "=?base64?YQ0KYg==?=" }
    - { name: trailing line break, input: "a\n", output: "=?base64?YQo=?=" }
    - { name: tab, input: "a\tb", output: "=?base64?YQli?=" }
    - { name: looks encoded, input: "=?base64?x?=", output: "=?base64?PT9iYXNlNjQ/eD89?=" }
    - { name: only starts like it, input: "=?base64?x", output: "=?base64?x" }
  # Whether a credential may go to this endpoint by default. Nothing is dialled.
  credentialUrls:
    - { name: https, input: "https://example.com/mcp", output: true }
    - { name: plain http, input: "http://example.com/mcp", output: false }
    - { name: localhost, input: "http://LOCALHOST:3000/mcp", output: true }
    - { name: IPv4 loopback, input: "http://127.8.9.10/mcp", output: true }
    - { name: IPv6 loopback, input: "http://[::1]:3000/mcp", output: true }
    - { name: other address, input: "http://192.0.2.1/mcp", output: false }
    - { name: name that starts like loopback, input: "http://127.0.0.1.example.com/mcp", output: false }
    - { name: name that starts like localhost, input: "http://localhost.example.com/mcp", output: false }
  # The headers that an input schema mirrors, as paths by name. The output is null if the tool must be left out.
  paramHeaders:
    - name: nested and nullable
      input: >-
        {"properties": {"a": {"type": "string", "x-mcp-header": "A"}, "b": {"properties": {
        "c": {"type": ["integer", "null"], "x-mcp-header": "C-c"}}}}}
      output: { A: [a], C-c: [b, c] }
    - name: a property or a value with the keyword's name
      input: '{"properties": {"x-mcp-header": {"type": "object", "default": {"x-mcp-header": "A"}}}}'
      output: {}
    - name: a property with the name of a data keyword
      input: '{"properties": {"default": {"type": "boolean", "x-mcp-header": "D"}}}'
      output: { D: [default] }
    - { name: on the root, input: '{"type": "string", "x-mcp-header": "A"}', output: null }
    - { name: empty, input: '{"properties": {"a": {"type": "string", "x-mcp-header": ""}}}', output: null }
    - { name: no token, input: '{"properties": {"a": {"type": "string", "x-mcp-header": "A\n"}}}', output: null }
    - { name: no string, input: '{"properties": {"a": {"type": "string", "x-mcp-header": 7}}}', output: null }
    - { name: a number, input: '{"properties": {"a": {"type": "number", "x-mcp-header": "A"}}}', output: null }
    - { name: no type, input: '{"properties": {"a": {"x-mcp-header": "A"}}}', output: null }
    - name: twice
      input: '{"properties": {"a": {"type": "string", "x-mcp-header": "A"}, "b": {"type": "string", "x-mcp-header": "a"}}}'
      output: null
    - name: under items
      input: '{"properties": {"a": {"items": {"type": "string", "x-mcp-header": "A"}}}}'
      output: null
    - name: under anyOf
      input: '{"anyOf": [{"properties": {"a": {"type": "string", "x-mcp-header": "A"}}}]}'
      output: null
