decisions:
  listener:
    description: What to do when a stream of notifications ends, or cannot be opened.
    facts:
      end:
        description: >-
          Ended is a listen request that got its result or was cancelled by the server. Lost is any loss of the retry
          table. Refused is an answer that says no: a JSON-RPC error, a status or a wrong media type.
          Unreachable is any failure to open a connection, or a timeout.
        values: [ended, lost, unreachable, refused]
    rules:
      - when: { end: refused }
        then: giveUp
        why: Asking again would get the same answer. The next change of filter or connection tries anew.
      - when: {}
        then: reconnect
        why: "2026-07-28 basic/patterns/subscriptions: a server keeps nothing, even after ending a stream to restart."
