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
