decisions:
  cacheRead:
    description: Whether a cached result answers a call. Its key is the method, params, metadata and other headers.
    facts:
      fresh: { description: "Its time to live has not passed, and the caller did not ask for a refresh." }
      shared: { description: The server marked it public. }
      sameCredentials: { description: It was fetched with the credential headers of this call. }
    rules:
      - when: { fresh: false }
        then: fetch
        why: "2026-07-28 server/utilities/caching: a stale result is fetched again when it is needed."
      - when: { shared: false, sameCredentials: false }
        then: fetch
        why: "2026-07-28 server/utilities/caching: a private result never crosses credentials."
      - when: {}
        then: serve
        why: The server allowed it.

  cacheWrite:
    description: Whether to keep a result.
    facts:
      hasTtl: { description: Its time to live is above zero. }
      hadRounds: { description: The server asked for input on the way. }
      overtaken: { description: A change notice for it came while the request was out. }
    rules:
      - when: { hasTtl: false }
        then: discard
        why: "2026-07-28 server/utilities/caching: zero, negative and absent all mean stale at once."
      - when: { hadRounds: true }
        then: discard
        why: "2026-07-28 server/utilities/caching: it depends on input that is not in the key."
      - when: { overtaken: true }
        then: discard
        why: It may show the state before the change.
      - when: {}
        then: keep
        why: The server allowed it.
