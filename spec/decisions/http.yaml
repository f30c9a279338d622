classifiers:
  HttpStatus:
    description: The HTTP statuses that need their own treatment.
    cases:
      ok: [200, 201]
      empty: [202, 204]
      redirect: [307, 308]
      unauthorized: [401, 403]
      notFound: [404]
      throttled: [429]
      serverFault: [500, 502, 503, 504]
    otherwise: other

decisions:
  httpReply:
    description: How to read an HTTP reply to a request, judged by its status and headers.
    facts:
      status: { classifier: HttpStatus }
      media:
        description: The media type, without parameters and in any case.
        values: [json, events, other]
      inSession: { description: The request carried a session id. }
    rules:
      - when: { status: ok, media: json }
        then: readJson
        why: "2026-07-28 basic/transports/streamable-http: a reply is one message or a stream."
      - when: { status: ok, media: events }
        then: readEvents
        why: "2026-07-28 basic/transports/streamable-http: a reply is one message or a stream."
      - when: { status: ok }
        then: failMediaType
        why: It is probably a login page or the wrong path.
      - when: { status: empty }
        then: loseBroken
        why: The server took the request, and no response will come.
      - when: { status: redirect }
        then: redirect
        why: Frameworks send /mcp to /mcp/. Only 307 and 308 keep the method and the body.
      - when: { status: unauthorized }
        then: failAuth
        why: Credentials are missing or not enough.
      - when: { status: notFound, inSession: true }
        then: loseSession
        why: "2025-11-25 basic/transports: the session has ended."
      - when: { status: throttled }
        then: loseThrottled
        why: The request was turned away before it ran.
      - when: { status: serverFault }
        then: rpcErrorOrBroken
        why: Unless the body is a JSON-RPC error, a gateway or a crash answered, and the request may have run.
      - when: {}
        then: rpcErrorOrStatus
        why: "2026-07-28 basic/transports/streamable-http: a modern server sends JSON-RPC errors with 400 and 404."

  redirect:
    description: Whether to follow a redirect.
    facts:
      sameOrigin: { description: "The new address has the endpoint's scheme, host and port." }
      hopsLeft: { description: The redirect limit allows another. }
    rules:
      - when: { sameOrigin: false }
        then: failOrigin
        why: Headers and arguments are meant for the endpoint alone, and a server must not steer the client into a private network.
      - when: { hopsLeft: false }
        then: failLimit
        why: Redirects can loop.
      - when: {}
        then: follow
        why: The origin is the one that the user chose.

  credentials:
    description: Whether a credential header may go to the endpoint.
    facts:
      encrypted: { description: The scheme is https. }
      loopback: { description: The host is localhost or a loopback address. }
      allowed: { description: The user allows insecure credentials. }
    rules:
      - when: { encrypted: false, loopback: false, allowed: false }
        then: block
        why: Anyone on the path could read it.
      - when: {}
        then: send
        why: It stays private, or the user has decided.

  resume:
    description: What to do when the stream of a request ends before its response.
    facts:
      modern: { description: The connection is modern. }
      hasEventId: { description: An event on the stream had an id. }
      attemptsLeft: { description: Fewer attempts than the limit have passed without a new event id. }
    rules:
      - when: { modern: false, hasEventId: true, attemptsLeft: true }
        then: resume
        why: "2025-11-25 basic/transports: wait as the retry field says, then GET with Last-Event-ID. Nothing runs twice."
      - when: {}
        then: lose
        why: "2026-07-28 basic/transports/streamable-http: modern streams cannot be resumed, and others need an id."
