cases:
  - name: an expanded template can be read
    steps:
      - { expandTemplate: "note:///{name}", params: { name: to do }, returns: "note:///to%20do" }
      - { call: readResource, params: { uri: "note:///to%20do" } }
      - { expect: resources/read, returns: { contents: [{ text: a note on to do }] } }

  - name: a value cannot escape its place
    offline: true
    steps:
      - { expandTemplate: "db:///{table}", params: { table: "../a?b=c#d" }, returns: "db:///..%2Fa%3Fb%3Dc%23d" }
      - {
          expandTemplate: "db:///{table}",
          params: { table: "é🎻 100%~" },
          returns: "db:///%C3%A9%F0%9F%8E%BB%20100%25~",
        }

  - name: each operator has its own separators
    offline: true
    steps:
      - {
          expandTemplate: "file://{+path}",
          params: &values { path: /a b/c, x: "1", y: "2", e: "" },
          returns: "file:///a%20b/c",
        }
      - { expandTemplate: "u{#path}", params: *values, returns: "u#/a%20b/c" }
      - { expandTemplate: "u/{x,y}{.x}{/x,y}", params: *values, returns: "u/1,2.1/1/2" }
      - { expandTemplate: "u{;x,e}{?y,e}{&x}", params: *values, returns: "u;x=1;e?y=2&e=&x=1" }

  - name: lists, prefixes and missing values
    offline: true
    steps:
      - {
          expandTemplate: "u{/tags*}{?tags}{&tags*}",
          params: { tags: [a, b c] },
          returns: "u/a/b%20c?tags=a,b%20c&tags=a&tags=b%20c",
        }
      - { expandTemplate: "u/{name:3}", params: { name: violin }, returns: u/vio }
      - { expandTemplate: "u{/gone}{?gone,x,none}", params: { x: "1", none: [] }, returns: "u?x=1" }

  - name: a broken template is refused
    offline: true
    steps:
      - { expandTemplate: "u/{name", params: { name: a }, fails: { kind: config, message: { $matches: "u/\\{name" } } }
