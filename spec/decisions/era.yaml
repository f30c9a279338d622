classifiers:
  ErrorCode:
    description: What a JSON-RPC error code says about the server's era.
    cases:
      unsupportedVersion: [-32022]
      modernOnly: [-32020, -32021]
    otherwise: other
  PostStatus:
    description: Whether the status of a refused POST suggests that the URL takes no messages.
    cases:
      noEndpoint: [400, 404, 405]
    otherwise: other

decisions:
  probe:
    description: What to do with the reply to the era probe.
    facts:
      reply:
        description: >-
          Versions is a result or an unsupported-version error that lists versions.
          Unreachable is a failure before anything was sent, or a refusal by the client itself.
        values: [versions, modernError, unauthorized, exit, silence, unreachable, other]
      overlap:
        description: The newest era in which the listed versions meet ours.
        values: [modern, legacy, none]
      modernOnly: { description: The legacy era is ruled out. }
    rules:
      - when: { reply: versions, overlap: modern }
        then: useModern
        why: "2026-07-28 basic/versioning: a version list identifies a modern server."
      - when: { reply: versions, overlap: legacy, modernOnly: false }
        then: initialize
        why: A legacy version can only be spoken through a session.
      - when: { reply: versions }
        then: failVersions
        why: "2026-07-28 basic/versioning: with no version in common, tell the user."
      - when: { reply: [modernError, unreachable] }
        then: report
        why: A modern server has refused us, or there is no server. A handshake helps with neither.
      - when: { reply: [unauthorized, exit, silence], modernOnly: true }
        then: report
        why: These say nothing about the era, and the failure itself is the best explanation.
      - when: { modernOnly: true }
        then: failNotModern
        why: The server looks legacy, and that is ruled out.
      - when: { reply: exit }
        then: restartAndInitialize
        why: Some legacy servers crash on a method that they do not know.
      - when: {}
        then: initialize
        why: "2026-07-28 basic/transports/stdio: the fallback must not depend on one error code."

  handshake:
    description: What to do with the reply to initialize.
    facts:
      reply:
        description: >-
          Accepted is a result in a version that we speak, and foreignVersion one in another.
          WantsModern is an unsupported-version error that lists our modern version, and refused any other JSON-RPC error.
          NoEndpoint is a POST that got a status of PostStatus noEndpoint, and no JSON-RPC error.
        values: [accepted, foreignVersion, wantsModern, noEndpoint, refused, other]
      probe:
        description: How the era probe went. Skipped means that the era was chosen or remembered.
        values: [skipped, silent, unauthorized, answered]
      legacyOnly: { description: The modern era is ruled out. }
    rules:
      - when: { reply: accepted }
        then: useLegacy
        why: "2025-11-25 basic/lifecycle: the session uses the version that the server returns."
      - when: { reply: foreignVersion }
        then: failVersions
        why: "2025-11-25 basic/lifecycle: a client disconnects from a version that it does not speak."
      - when: { probe: unauthorized }
        then: reportProbe
        why: Missing credentials explain both failures.
      - when: { reply: noEndpoint }
        then: fallBackToSse
        why: "2026-07-28 basic/transports/streamable-http: the URL may be the event stream of a 2024-11-05 server."
      - when: { legacyOnly: true }
        then: report
        why: There is nothing else to try.
      - when: { reply: wantsModern }
        then: probeAgain
        why: The server says that it is modern, so the earlier verdict does not hold.
      - when: { reply: refused, probe: [silent, skipped] }
        then: probeAgain
        why: A modern server that was slow to start, or has replaced a legacy one, may refuse with any code.
      - when: {}
        then: report
        why: Both eras have failed.
