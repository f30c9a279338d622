cases:
  - name: a method that the spec lacks is sent, and its result comes back whole
    steps:
      - {
          call: request,
          params: { method: example/sum, params: { terms: [9007199254740993], _meta: { example/trace: t } } },
        }
      - expect: example/sum
        params: { terms: [9007199254740993], _meta: { example/trace: t } }
        reply: &result { sum: 9007199254740993, resultType: exotic }
        returns: { $exact: *result }

  - name: it is never repeated, and the server's refusal is an RPC error
    steps:
      - { call: request, params: { method: example/pay } }
      - { expect: example/pay, drop: true, fails: { kind: outcome_unknown } }
      - { call: request, params: { method: example/pay } }
      - { expect: example/pay, fails: { kind: rpc, code: -32601 } }

  - name: a method that could break a header or the JSON is refused
    eras: [modern]
    steps:
      - { call: request, params: { method: "a\"\r\nx: y" }, fails: { kind: config } }
