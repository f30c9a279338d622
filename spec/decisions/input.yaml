decisions:
  round:
    description: What to do when the server answers that it needs input.
    facts:
      hasRequests: { description: It has at least one request for input. }
      hasState: { description: It has request state. }
      roundsLeft: { description: The round limit allows another. }
    rules:
      - when: { hasRequests: false, hasState: false }
        then: failMalformed
        why: "2026-07-28 basic/patterns/mrtr: it must have one or the other."
      - when: { roundsLeft: false }
        then: failLimit
        why: A server can ask for ever.
      - when: { hasRequests: true }
        then: answerAndResend
        why: "2026-07-28 basic/patterns/mrtr: build the answers first, and echo the state exactly."
      - when: {}
        then: waitAndResend
        why: State alone means that the server is not ready, so a short wait spares it a burst.

  input:
    description: How to treat one request for input, whether it comes in a round, in a task or from a legacy server.
    facts:
      kind:
        description: What is asked. Form and url are the modes of elicitation.
        values: [roots, form, url, sampling, other]
      hasHandler: { description: The user set the option that answers it. }
      samplingExists: { description: This SDK has the sampling feature. }
    rules:
      - when: { kind: other }
        then: failUnknown
        why: The client announced no such thing.
      - when: { kind: sampling, samplingExists: false }
        then: failSampling
        why: No option would help, so the error says where sampling exists.
      - when: { hasHandler: false }
        then: failNoHandler
        why: "2026-07-28 basic/index: a server must not rely on a capability that was not announced."
      - when: {}
        then: answer
        why: "Tasks v2: a request for input is treated the same wherever it comes from."
