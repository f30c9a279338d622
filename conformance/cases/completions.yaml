cases:
  - name: a prompt argument is completed
    steps:
      - {
          call: complete,
          params: &prompt { ref: { type: ref/prompt, name: greet }, argument: { name: name, value: mo } },
        }
      - expect: completion/complete
        params: *prompt
        returns: { completion: { $exact: { values: [moon, morning], total: 2, hasMore: false } } }

  - name: a template variable is completed, with context
    steps:
      - call: complete
        params: &template
          ref: { type: ref/resource, uri: "note:///{name}" }
          argument: { name: name, value: "" }
          context: { arguments: { folder: home } }
      - { expect: completion/complete, params: *template, returns: { completion: { values: [ideas, inbox, to do] } } }
