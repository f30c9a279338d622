cases:
  - name: all four lists come back, with all their pages
    server: { pageSize: 1 }
    allow: [tools/list, prompts/list, resources/list, resources/templates/list]
    steps:
      - call: inspectCatalog
        returns:
          {
            tools: { $length: 16 },
            prompts: { $length: 3 },
            resources: { $length: 3 },
            resourceTemplates: [{ name: note }],
          }

  - name: a list that the server does not announce is not asked for
    eras: [modern]
    steps:
      - connect: true
      - {
          expect: server/discover,
          reply: { supportedVersions: ["2026-07-28"], capabilities: { prompts: {} } },
          returns: null,
        }
      - call: inspectCatalog
      - { expect: prompts/list, returns: { tools: [], prompts: { $length: 3 }, resources: [], resourceTemplates: [] } }

  - name: a list whose method is missing is empty
    allow: [tools/list, prompts/list, resources/list]
    steps:
      - call: inspectCatalog
      - expect: resources/templates/list
        error: { code: -32601, message: Method not found }
        returns: { resources: { $length: 3 }, resourceTemplates: [] }

  - name: any other failure fails the catalog
    eras: [modern]
    steps:
      - connect: true
      - {
          expect: server/discover,
          reply: { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
          returns: null,
        }
      - call: inspectCatalog
      - { expect: tools/list, error: { code: -32603, message: down }, fails: { kind: rpc, code: -32603 } }
