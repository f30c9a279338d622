classifiers:
  ResultKind:
    description: The kinds of result. An absent resultType is complete.
    cases:
      complete: [complete]
      inputRequired: [input_required]
      task: [task]
    otherwise: other

decisions:
  inbound:
    description: What a message from the server is.
    facts:
      hasMethod: { description: It has a method that is a string. }
      hasId: { description: It has an id that is not null. }
      isPending: { description: Its id is that of a request that is still waiting. }
      isError: { description: It has an error that is not null. }
      hasOwner: { description: "It came in the HTTP reply to a request, or while the era probe was waiting." }
    rules:
      - when: { hasMethod: true, hasId: true }
        then: request
        why: JSON-RPC 2.0, section 4.
      - when: { hasMethod: true }
        then: notification
        why: JSON-RPC 2.0, section 4.1.
      - when: { isPending: true }
        then: response
        why: JSON-RPC 2.0, section 5. One with neither result nor error fails its call as malformed.
      - when: { isError: true, hasOwner: true }
        then: errorForOwner
        why: A server that rejects a request unread sends a null or made-up id, yet only one request can be meant.
      - when: {}
        then: ignore
        why: Servers print JSON logs on stdout, and answer calls that were cancelled.

  serverRequest:
    description: How to answer a request from the server.
    facts:
      modern: { description: The connection is known to be modern. }
      isPing: { description: The method is ping. }
    rules:
      - when: { modern: true }
        then: ignore
        why: "2026-07-28 basic/transports/stdio: a client never sends a response."
      - when: { isPing: true }
        then: pong
        why: "2025-11-25 basic/utilities/ping: answer promptly with an empty result."
      - when: {}
        then: answer
        why: The input table decides how. Even a refusal is an answer, since silence would leave the server waiting.

  result:
    description: What to do with a result.
    facts:
      kind: { classifier: ResultKind }
      takesInput: { description: The operation may ask for input. }
      mayBeTask: { description: The operation may become a task. }
    rules:
      - when: { kind: complete }
        then: deliver
        why: "2026-07-28 basic/index: a complete result holds the final content."
      - when: { kind: inputRequired, takesInput: true }
        then: nextRound
        why: "2026-07-28 basic/patterns/mrtr: the request is sent again, with answers."
      - when: { kind: task, mayBeTask: true }
        then: followTask
        why: "Tasks v2: the server alone decides to make a task."
      - when: {}
        then: failType
        why: "2026-07-28 basic/index: a type that was not negotiated is invalid."

  retry:
    description: What to do when a request ends without a response.
    facts:
      loss:
        description: >-
          Unsent never left the client. Throttled and sessionExpired were turned away before they ran.
          Broken may have run.
        values: [unsent, throttled, sessionExpired, broken]
      repeatable:
        { description: "Running it twice does no harm: it only reads, or is a tool marked read-only or idempotent." }
      canRetry: { description: "Attempts are left, and the server asks for no wait above the limit." }
    rules:
      - when: { loss: broken, repeatable: false }
        then: failUnknown
        why: A payment must not run twice. This departs on purpose from the 2026-07-28 changelog, which re-issues every broken request.
      - when: { canRetry: false }
        then: report
        why: The failure is not a passing one.
      - when: { loss: sessionExpired }
        then: resendNow
        why: "2025-11-25 basic/transports: a 404 asks for a new session."
      - when: {}
        then: waitAndResend
        why: It never ran, or running it again is safe.

  cancel:
    description: How to tell the server that a call is no longer wanted.
    facts:
      modern: { description: The connection is modern. }
      http: { description: The transport is Streamable HTTP. }
      handshake: { description: The request is the era probe or initialize. }
    rules:
      - when: { handshake: true }
        then: dropStream
        why: "2025-11-25 basic/utilities/cancellation: initialize is never cancelled, and nothing may come before it."
      - when: { modern: true, http: true }
        then: dropStream
        why: "2026-07-28 basic/patterns/cancellation: closing the stream is the signal."
      - when: {}
        then: notifyAndDropStream
        why: Stdio has no stream to close, and a legacy server does not take a disconnect as cancellation.

  page:
    description: What to do after a page of a list.
    facts:
      hasCursor: { description: "The page has a next cursor, which may be empty." }
      seen: { description: This list has given that cursor before. }
      pagesLeft: { description: The page limit allows another. }
    rules:
      - when: { hasCursor: false }
        then: stop
        why: "2026-07-28 server/utilities/pagination: only a missing cursor ends a list."
      - when: { seen: true }
        then: failLoop
        why: The list would never end.
      - when: { pagesLeft: false }
        then: failLimit
        why: A server can invent new cursors for ever.
      - when: {}
        then: fetchNext
        why: Another page exists.
