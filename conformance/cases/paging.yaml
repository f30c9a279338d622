cases:
  - name: the iterator follows every cursor
    server: { pageSize: 6 }
    steps:
      - call: tools
      - { expect: tools/list, params: { cursor: { $absent: true } } }
      - { expect: tools/list, params: { cursor: { $absent: false } } }
      - { expect: tools/list, returns: { $length: 16 } }

  - name: one page is fetched by its cursor
    steps:
      - { call: listPrompts, params: { cursor: page 2 } }
      - {
          expect: prompts/list,
          params: { cursor: page 2 },
          reply: { prompts: [{ name: a }] },
          returns: { prompts: [{ name: a }] },
        }

  - name: an empty cursor is another page, and a null one is the end
    steps:
      - call: prompts
      - { expect: prompts/list, reply: { prompts: [], nextCursor: "" } }
      - { expect: prompts/list, params: { cursor: "" }, reply: { prompts: [{ name: a }], nextCursor: null } }
      - returns: [{ name: a }]

  - name: a cursor loop is refused
    steps:
      - call: resources
      - { expect: resources/list, reply: { resources: [], nextCursor: a } }
      - { expect: resources/list, reply: { resources: [], nextCursor: b } }
      - { expect: resources/list, reply: { resources: [], nextCursor: a }, fails: { kind: limit } }

  - name: the page limit names its option
    options: { maxPages: 2 }
    server: { pageSize: 1 }
    steps:
      - call: tools
      - expect: tools/list
      - { expect: tools/list, fails: { kind: limit, message: { $matches: max_?pages } } }
