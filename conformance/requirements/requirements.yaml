# What the specifications ask of a client, in our own words, and the cases or the reason that answer each point.
# `pnpm sextet requirements` turns this into docs/requirements.md.
topics:
  - title: Messages
    source: basic/index
    requirements:
      - rule: Every message is JSON-RPC 2.0 in UTF-8. A request has a string or integer id, and a notification has none.
        level: MUST
        cases:
          - suite/a message that breaks the schema fails
          - tools/a call sends its arguments and returns text
      - rule: No id is used again while it is open, nor ever in one legacy session.
        level: MUST
        cases:
          - concurrency/100 calls are in flight at once, and each gets its own result
          - retry/a read is sent again
        reason: The runner checks this on every request.
      - rule: A response repeats its request's id and has a result, or an error with an integer code and a message.
        level: MUST
        cases:
          - ping/a legacy server's ping is answered during a call
          - ping/a request with no handler is refused, even if it reuses a call's id
      - rule: A notification gets no response.
        level: MUST
        cases:
          - cancellation/notices about nothing that the client knows are ignored
      - rule: An unknown `resultType` is invalid.
        level: MUST
        era: modern
        cases:
          - errors/an unknown result type is invalid
      - rule: A missing `resultType` means complete.
        level: MUST
        era: modern
        cases:
          - errors/a result without a type is complete
      - rule: >-
          Reserved error codes are sent only with their defined meaning, and nothing is read into the old server
          range.
        level: MUST
        era: modern
        cases:
          - errors/an RPC error keeps its code, message and data
          - ping/a modern client never sends a response
      - rule: "-32002 is still accepted for a missing resource."
        level: SHOULD
        era: modern
        cases:
          - resources/a missing resource has its era's error code
      - rule: Each request has the protocol version and the client's capabilities in `_meta`.
        level: MUST
        era: modern
        cases:
          - tools/only a modern call carries metadata
      - rule: Each request also names the client.
        level: SHOULD
        era: modern
        cases:
          - era/a modern server is found with one request
      - rule: Reserved `_meta` keys keep their meaning.
        level: MUST
        cases:
          - tools/a call's own metadata goes along, but cannot replace the protocol's
      - rule: Other `_meta` keys and extension ids are well formed, and trace keys follow the W3C formats.
        level: MUST
        reason: >-
          The client's own keys are constants of the spec. A caller's keys and values are the caller's, and pass
          through unchanged.
      - rule: State that spans requests travels as an explicit identifier.
        level: MUST
        era: modern
        cases:
          - tasks/a new client picks a task up by its id, and gives it input
          - rounds/each round has the first request, its own answers, and the state unchanged
      - rule: A stdio process outlives any one task or conversation.
        level: SHOULD
        era: modern
        reason: The child lives until `close`, which the host calls.
      - rule: The server's name and version decide no behaviour and nothing about security.
        level: SHOULD
        era: modern
        reason: "`getServer` reports them, and no decision table has them as a fact."
      - rule: JSON Schema 2020-12 is the default dialect, and a declared dialect is used instead.
        level: MUST
        cases:
          - output/both dialects work, with local references, large integers, and formats that only annotate
      - rule: An unsupported dialect is reported, and no `$ref` is fetched from the network.
        level: MUST
        cases:
          - output/an unusable schema costs only its own check, and no reference is fetched
      - rule: A schema with an unresolved reference is rejected, not silently passed.
        level: SHOULD
        era: modern
        reason: >-
          The schema is rejected with a warning, but the result is delivered: the tool has run by then, and failing
          would lose what it returned.
      - rule: The supported dialects are documented.
        level: SHOULD
        reason: "[Behaviour](behaviour.md#tool-definitions) names them."
      - rule: The work of validating a schema is bounded.
        level: SHOULD
        era: modern
        reason: >-
          Only the message limit bounds it. `outputValidation: off` suits a server whose schemas are not trusted.
      - rule: Icons are fetched and shown safely, in the required image types.
        level: MUST
        reason: The client never fetches or shows an icon.
      - rule: Hosts ask for consent, control access, protect data and document the risks.
        level: SHOULD
        reason: This is the host's policy.

  - title: Versions and the handshake
    source: basic/versioning
    requirements:
      - rule: A client for both eras sends `server/discover` first.
        level: SHOULD
        era: modern
        cases:
          - era/a modern server is found with one request
          - era/a legacy server gets the handshake
      - rule: The fallback to `initialize` does not hang on one error code.
        level: MUST
        era: modern
        cases:
          - era/an error with a null id answers the probe
          - era/silence leads to the handshake
          - era/a 500 leads to the handshake
      - rule: The body of a 400 is read before falling back.
        level: SHOULD
        era: modern
        cases:
          - era/a modern error is reported without a handshake
          - era/a plain-text 400 leads to the handshake, without its session id
      - rule: After a refused version, a shared one is chosen, or the user is told.
        level: SHOULD
        era: modern
        cases:
          - era/an error that lists our modern version stays modern
          - era/an error that lists only legacy versions leads to the handshake
          - era/no version in common names both lists
      - rule: The era is remembered for the process or the origin.
        level: SHOULD
        era: modern
        cases:
          - http/calls one after another share connections
      - rule: Without an extension on both sides, core behaviour applies.
        level: MUST
        era: modern
        cases:
          - tools/a call sends its arguments and returns text
      - rule: >-
          `initialize` comes first, with the newest supported version, capabilities and name, and
          `notifications/initialized` follows. No other request comes between.
        level: MUST
        era: legacy
        cases:
          - era/a legacy server gets the handshake
      - rule: The negotiated version is the one used.
        level: MUST
        era: legacy
        cases:
          - era/an older legacy version is accepted and used
      - rule: A version that the client lacks ends the connection.
        level: SHOULD
        era: legacy
        cases:
          - era/an unknown legacy version is refused
      - rule: Only negotiated capabilities are used.
        level: MUST
        cases:
          - catalog/a list that the server does not announce is not asked for
          - tasks/a legacy server that announces no tasks is never asked for one
        reason: What the user calls by name is sent regardless, because servers often leave capabilities out.

  - title: Stdio and custom transports
    source: basic/transports
    requirements:
      - rule: Stdio is supported.
        level: SHOULD
        cases:
          - stdio/a child gets its arguments untouched, its folder, and little of the environment
      - rule: Only messages go to stdin, one to a line.
        level: MUST
        cases:
          - concurrency/large calls that start together are not mixed up
      - rule: Output on stderr is not taken for a failure.
        level: SHOULD
        cases:
          - stdio/a flood on stderr blocks nothing, and only its end is kept
      - rule: Shutdown closes stdin, waits, and then ends the process by force.
        level: SHOULD
        cases:
          - close/a process tree that ignores the end of input and SIGTERM is killed
      - rule: A child that exits is started again.
        level: SHOULD
        era: modern
        cases:
          - stdio/an exit fails a tool call at once, and the next call starts a new child
      - rule: The client sends no responses, on any transport.
        level: MUST
        era: modern
        cases:
          - ping/a modern client never sends a response
      - rule: A custom transport keeps the message format, the patterns and the metadata.
        level: MUST
        cases:
          - transports/calls, progress, questions, tasks and updates work everywhere
      - rule: >-
          A custom transport documents how it connects, frames and cancels, and uses stdio's framing on a byte stream.
        level: SHOULD
        reason: "[Behaviour](behaviour.md#other-transports) does so for WebSocket. A user's transport is the user's."

  - title: HTTP
    source: basic/transports
    requirements:
      - rule: Each message is one POST that accepts JSON and event streams, and both replies are read.
        level: MUST
        cases:
          - tools/a call sends its arguments and returns text
          - http/events are read as the standard says, however they are cut
        reason: The runner checks this on every request.
      - rule: "`MCP-Protocol-Version`, `Mcp-Method` and `Mcp-Name` match the body."
        level: MUST
        era: modern
        cases:
          - tools/a call sends its arguments and returns text
        reason: The runner checks this on every request.
      - rule: A value that is not plain ASCII, or that looks encoded, is sent in the Base64 form.
        level: MUST
        era: modern
        cases:
          - resources/a URI that is not plain ASCII is encoded in the header
          - headers/marked arguments are mirrored, and encoded where they must be
      - rule: Arguments marked `x-mcp-header` are mirrored, unless null or absent.
        level: MUST
        era: modern
        cases:
          - headers/marked arguments are mirrored, and encoded where they must be
      - rule: A mirrored integer is within the safe range.
        level: MUST
        era: modern
        cases:
          - headers/an integer beyond the safe range, or a header of the user's in their place, is refused
      - rule: A tool with an invalid mark is left out of the list, and a warning should say why.
        level: MUST
        era: modern
        cases:
          - headers/a tool with a bad mark is left out where headers are sent
      - rule: After a header mismatch, the tools are listed again and the call is repeated.
        level: SHOULD
        era: modern
        cases:
          - headers/a mismatch lists again, past the cache, and the call is sent once more
      - rule: Header names are compared without case.
        level: MUST
        cases:
          - http/a header cannot smuggle another, or replace the protocol's
      - rule: The negotiated version and the session id go with every later request.
        level: MUST
        era: legacy
        cases:
          - era/a legacy server gets the handshake
          - era/an older legacy version is accepted and used
      - rule: The session id is kept safe.
        level: MUST
        era: legacy
        cases:
          - http/a redirect to another origin is refused
      - rule: A 404 for a session leads to a new `initialize` without it.
        level: MUST
        era: legacy
        cases:
          - retry/an expired session is opened again, with its log level
      - rule: A session that is no longer needed is ended with DELETE.
        level: SHOULD
        era: legacy
        cases:
          - close/a legacy session is ended
      - rule: A GET accepts event streams.
        level: MUST
        era: legacy
        cases:
          - logging/a legacy server may log on its own stream
      - rule: A broken stream is resumed with `Last-Event-ID`, and is not taken for a cancellation.
        level: SHOULD
        era: legacy
        cases:
          - retry/a legacy stream is resumed after its last event id, when the server says
          - subscriptions/a dropped legacy stream is resumed, and an ended session gets its subscriptions back
      - rule: The stream's `retry` time passes before that.
        level: MUST
        era: legacy
        cases:
          - retry/a legacy stream is resumed after its last event id, when the server says
      - rule: A client that wants old servers tries HTTP+SSE when the POST is refused.
        level: SHOULD
        cases:
          - transports/HTTP+SSE is found by itself, and a new stream follows one that breaks
      - rule: New code does not adopt HTTP+SSE, roots, sampling or logging.
        level: SHOULD
        era: modern
        reason: Servers still use them. Only the HTTP+SSE fallback happens without being asked for.

  - title: Cancellation, timeouts, progress and ping
    source: basic/patterns
    requirements:
      - rule: >-
          A call is cancelled with `notifications/cancelled`, or on modern HTTP by closing its stream, and only while
          it is open.
        level: MUST
        cases:
          - cancellation/the call ends at once and the server is told in its era's way
          - cancellation/a stream that has begun is closed
          - cancellation/a wait before a retry is cut short
      - rule: "`initialize` is never cancelled."
        level: MUST
        era: legacy
        cases:
          - cancellation/a handshake that is given up is not cancelled
      - rule: A response that crosses a cancellation does no harm, and should be ignored.
        level: MUST
        cases:
          - cancellation/a late response is ignored, and other calls go on
      - rule: A cancellation that names nothing open is ignored.
        level: SHOULD
        cases:
          - cancellation/notices about nothing that the client knows are ignored
      - rule: A request that the server cancels is dropped without a response.
        level: SHOULD
        era: legacy
        cases:
          - elicitation/a legacy server may ask on its own stream, and withdraw the question
      - rule: Cancellations are logged and shown to the user.
        level: SHOULD
        reason: The caller gets a `cancelled` error. The client has no log or interface of its own.
      - rule: Every request has a timeout, which can be set for each call and which cancels it.
        level: SHOULD
        cases:
          - deadlines/a silent tool times out, names the option, and is cancelled
          - deadlines/a call's own timeout wins, and a read that times out is not repeated
      - rule: A maximum time holds whatever the progress.
        level: SHOULD
        cases:
          - deadlines/a deadline ends a call that has made progress
        reason: There is none by default, since a tool that reports progress may rightly run for hours.
      - rule: A progress token is a string or an integer, unique among open requests, and should be tracked.
        level: MUST
        cases:
          - progress/each call gets only its own reports
      - rule: Progress and log messages are rate limited, and log entries are validated.
        level: SHOULD
        cases:
          - logging/a malformed entry is a warning
        reason: The client sends neither, and `maxQueuedCallbacks` bounds those that it receives.
      - rule: A ping is answered at once with an empty result.
        level: MUST
        era: legacy
        cases:
          - ping/a legacy server's ping is answered during a call
      - rule: Pings are sent now and then, at a rate that can be set, and their failures are logged.
        level: SHOULD
        era: legacy
        reason: >-
          The client sends none by itself: a lost connection is opened again by the next call. A host can call `ping`
          on its own timer.

  - title: Rounds of input
    source: basic/patterns/mrtr
    requirements:
      - rule: The inputs are gathered before the request is sent again, with a new id.
        level: MUST
        era: modern
        cases:
          - elicitation/a form is answered, with its defaults filled in
          - rounds/each round has the first request, its own answers, and the state unchanged
      - rule: "`requestState` is opaque, and is echoed exactly or not at all."
        level: MUST
        era: modern
        cases:
          - rounds/each round has the first request, its own answers, and the state unchanged
      - rule: Answers and state belong to their own request alone.
        level: MUST
        era: modern
        cases:
          - elicitation/the timeout rests while the user thinks, and other calls go on

  - title: Elicitation
    source: client/elicitation
    requirements:
      - rule: The capability is announced, with at least one mode.
        level: MUST
        cases:
          - elicitation/only what has a handler is announced
      - rule: A request without a mode is a form.
        level: MUST
        cases:
          - elicitation/a request without a mode is a form, and every kind of default is applied
      - rule: Defaults are filled in.
        level: SHOULD
        cases:
          - elicitation/a form is answered, with its defaults filled in
      - rule: The user can decline or cancel.
        level: MUST
        cases:
          - elicitation/a declined form gets no defaults
      - rule: The user can cancel or retry the original request.
        level: SHOULD
        cases:
          - elicitation/cancelling during a question ends the call at once and tells the handler
          - elicitation/a legacy server's demand to visit pages first reaches the caller
      - rule: A mode that was not announced gets -32602.
        level: MUST
        era: legacy
        cases:
          - elicitation/a mode without a handler is refused on a legacy connection
      - rule: A completion notice for an unknown id is ignored.
        level: MUST
        era: legacy
        cases:
          - cancellation/notices about nothing that the client knows are ignored
      - rule: A URL is neither fetched nor opened without consent.
        level: MUST
        cases:
          - elicitation/a page goes to its own handler
      - rule: >-
          The user sees who asks and why, can review the answer, and sees a URL whole, with its domain marked and
          warnings where it is suspect. It opens where neither client nor model can look, and no other URL is a link.
        level: MUST
        reason: >-
          This is the host's user interface. The client hands the whole request to its handler and acts on nothing in
          it.
      - rule: Answers are validated against the requested schema.
        level: SHOULD
        reason: >-
          The handler has the typed schema and can ask the user again, which the client cannot. The server validates
          too.

  - title: Roots
    source: client/roots
    requirements:
      - rule: The capability is announced, and each root is a `file://` URI.
        level: MUST
        cases:
          - elicitation/only what has a handler is announced
          - roots/a root must be a file URI
      - rule: A change is announced.
        level: MUST
        era: legacy
        cases:
          - roots/the server gets the option, and then its replacement
      - rule: Without roots the answer is -32601, and an internal failure is -32603.
        level: SHOULD
        era: legacy
        cases:
          - roots/without the option there are none to give or to change
          - elicitation/a handler's failure stays on the client
      - rule: Roots are shown only with consent and permission, are free of path traversal, and are watched for changes.
        level: MUST
        reason: The client sends only the roots that the host gives it, and touches no file.

  - title: Sampling
    source: client/sampling
    requirements:
      - rule: The capability is announced, and tool use only if it is supported.
        level: MUST
        cases:
          - sampling/tools are announced only if the handler takes them
          - sampling/a modern server that asks anyway gets nowhere, and the caller is told why
      - rule: A message has a role and content, and should be validated.
        level: MUST
        cases:
          - sampling/the model answers, with a use of a tool on the way
          - decoding/sampling content is one block or several
      - rule: >-
          `maxTokens` and the tool choice are respected, and model hints should be. A person can refuse, the rate is
          limited, and messages are protected and not kept.
        level: MUST
        reason: The host's handler calls the model. The client keeps nothing of a request.
      - rule: Tool loops are limited.
        level: SHOULD
        cases:
          - rounds/the round limit names its option
        reason: On a legacy connection the server drives the loop, and the handler can refuse.
      - rule: A refusal is -1, and unbalanced tool results are -32602.
        level: SHOULD
        era: legacy
        reason: >-
          Not met: whatever the handler throws becomes -32603 without details, so that nothing of the host leaks to
          the server.

  - title: Tools, prompts, resources and completions
    source: server
    requirements:
      - rule: Structured results are validated against the output schema.
        level: SHOULD
        cases:
          - output/a result that breaks its schema fails, the error has it, and the tools are listed again
      - rule: Annotations are not trusted unless the server is.
        level: MUST
        cases:
          - retry/a tool that is marked read-only is sent again
        reason: The hints decide only whether a lost call goes again to the server that gave them.
      - rule: A tool's own failure can be shown to the model.
        level: SHOULD
        cases:
          - tools/a tool's own failure is a result
      - rule: Tool calls have timeouts.
        level: SHOULD
        cases:
          - deadlines/a silent tool times out, names the option, and is cancelled
      - rule: A person can see and deny tool calls, and they are logged.
        level: SHOULD
        reason: The client calls a tool only when the host does.
      - rule: Prompts and completions are checked for injection and for access.
        level: MUST
        reason: The client checks their shape. Their content is data that the host decides how to use.
      - rule: Completions are debounced and cached, and may be partial.
        level: SHOULD
        cases:
          - completions/a prompt argument is completed
        reason: Debouncing and caching belong to the input field.
      - rule: A cursor is opaque, an empty one is valid, and pages have no fixed size.
        level: MUST
        cases:
          - paging/the iterator follows every cursor
          - paging/an empty cursor is another page, and a null one is the end
      - rule: Lists work with and without pages, and end at a missing cursor.
        level: SHOULD
        cases:
          - paging/one page is fetched by its cursor
          - catalog/all four lists come back, with all their pages

  - title: Caching
    source: server/utilities/caching
    requirements:
      - rule: A cached result serves only the same method and parameters.
        level: MUST
        era: modern
        cases:
          - cache/a fresh page is served again, and only for the same cursor
      - rule: A result that took input is not cached.
        level: MUST
        era: modern
        cases:
          - cache/a result that took input is not cached
      - rule: >-
          A result is fresh for `ttlMs`. Zero, negative and absent mean stale, and a stale one is fetched on its next
          use.
        level: SHOULD
        era: modern
        cases:
          - cache/zero, negative, absent and expired times all mean stale
      - rule: Nothing is fetched in the background when it expires.
        level: SHOULD
        era: modern
        cases:
          - cache/zero, negative, absent and expired times all mean stale
      - rule: A change notice makes the result stale.
        level: SHOULD
        era: modern
        cases:
          - cache/a page that a change notice overtakes is not kept
          - cache/with the option a read is cached, until its resource changes
      - rule: A private result is not shared between credentials.
        level: MUST
        era: modern
        cases:
          - cache/a private result never crosses credentials, and a public one may
      - rule: After an invalid cursor, the cached pages are dropped, so that the list starts over.
        level: SHOULD
        era: modern
        cases:
          - cache/a cursor that no longer holds discards the pages before it

  - title: Subscriptions
    source: basic/patterns/subscriptions
    requirements:
      - rule: The acknowledged filter is compared with the requested one.
        level: SHOULD
        era: modern
        cases:
          - subscriptions/what the acknowledgment leaves out is reported
      - rule: On stdio, notifications are matched to their subscription by its id.
        level: MUST
        era: modern
        cases:
          - subscriptions/a modern listener is replaced only once the new one is acknowledged
      - rule: After a new connection, `subscriptions/listen` is sent again.
        level: MUST
        era: modern
        cases:
          - subscriptions/a dropped modern listener comes back with the filter as it is by then, and says so

  - title: Tasks v2
    source: the Tasks extension
    requirements:
      - rule: A tool call may return its result or a task.
        level: MUST
        era: modern
        cases:
          - tasks/a tool call waits for its task
          - tasks/the handle can be taken, read and cancelled
      - rule: A task in reply to any other request is invalid.
        level: MUST
        era: modern
        cases:
          - tasks/only a tool call may become a task
      - rule: More kinds of request can become tasks later.
        level: SHOULD
        era: modern
        reason: "`interim` in an operation's spec entry says which may."
      - rule: Polling keeps the server's interval.
        level: SHOULD
        era: modern
        cases:
          - tasks/cancelling the call cancels its task, and the server's interval is respected until then
      - rule: Polling goes on until the task ends or is cancelled, also after input.
        level: SHOULD
        era: modern
        cases:
          - tasks/polling is the fallback, names the task in its header, and answers a key once
      - rule: Task ids are stored, so that polling can go on after a restart.
        level: SHOULD
        era: modern
        cases:
          - tasks/a new client picks a task up by its id, and gives it input
        reason: The host stores the id that `startTool` returns.
      - rule: >-
          A task's requests for input are treated and trusted like any others, and should be answered with
          `tasks/update`.
        level: MUST
        era: modern
        cases:
          - tasks/a task that asks twice gets both answers
      - rule: Each request key is answered once.
        level: SHOULD
        era: modern
        cases:
          - tasks/polling is the fallback, names the task in its header, and answers a key once
      - rule: A task is cancelled with `tasks/cancel`, never with a notification.
        level: MUST
        era: modern
        cases:
          - tasks/cancelling the call cancels its task, and the server's interval is respected until then
      - rule: "`Mcp-Name` is the task's id."
        level: MUST
        era: modern
        cases:
          - tasks/polling is the fallback, names the task in its header, and answers a key once

  - title: Legacy tasks
    source: basic/utilities/tasks
    requirements:
      - rule: A task is asked for only if the server announces tasks and the tool allows one.
        level: MUST
        era: legacy
        cases:
          - tasks/a legacy server that announces no tasks is never asked for one
          - tools/only a modern call carries metadata
      - rule: A tool that requires a task is called as one, and cancelled with `tasks/cancel`.
        level: MUST
        era: legacy
        cases:
          - tasks/a legacy task is asked for, and a deadline cancels it
      - rule: Status notifications are not relied on. Polling should keep the server's interval and go on until the end.
        level: MUST
        era: legacy
        cases:
          - tasks/a tool call waits for its task
          - tasks/a legacy notification ends the wait early
      - rule: "`tasks/result` is called as soon as input is required, and messages may come on any stream."
        level: SHOULD
        era: legacy
        cases:
          - tasks/a task that asks twice gets both answers
      - rule: An answer that belongs to a task names it in `_meta`.
        level: MUST
        era: legacy
        cases:
          - tasks/a legacy answer names its task
      - rule: Task ids are tracked, and a cancelled task is not expected to stay.
        level: SHOULD
        era: legacy
        cases:
          - tasks/a failed task has its error and its id
          - tasks/a task that is over at its creation is polled at once, and a cancelled one fails
      - rule: A progress token stays valid for the life of its task.
        level: MUST
        era: legacy
        reason: >-
          Not met: reports that come after the task is created do not reach the callback. `getTask` gives the status
          message.
      - rule: The rules for those who run tasks, and for the cursors of `tasks/list`.
        level: MUST
        era: legacy
        reason: The client announces no tasks of its own, and does not list a server's.
