cases:
  - name: the list has each prompt's arguments
    steps:
      - call: prompts
      - expect: prompts/list
        returns: [{ name: describe }, { name: greet, arguments: [{ name: name, required: true }] }, { name: introduce }]

  - name: a prompt is filled in
    steps:
      - { call: getPrompt, params: { name: greet, arguments: { name: wörld } } }
      - expect: prompts/get
        params: { name: greet, arguments: { $exact: { name: wörld } } }
        returns:
          { description: A greeting, messages: [{ role: user, content: { type: text, text: Say hello to wörld. } }] }

  - name: a prompt without arguments may hold a picture
    steps:
      - { call: getPrompt, params: { name: describe } }
      - { expect: prompts/get, returns: { messages: [{ content: { type: image } }, { content: { type: text } }] } }

  - name: a missing argument is the server's error
    steps:
      - { call: getPrompt, params: { name: greet } }
      - { expect: prompts/get, fails: { kind: rpc, code: -32602 } }
