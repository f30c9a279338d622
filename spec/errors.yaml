errorKinds:
  config: An option or argument is wrong. Nothing was sent.
  connect: The server could not be reached or started, or would not take the request.
  auth: The server wants credentials, or refused those given.
  blocked: The client refused an address, to protect credentials or the network.
  denied: The application's own policy refused the call.
  rpc: The server answered with a JSON-RPC error.
  invalid_response: The server's answer breaks the protocol.
  input_unavailable: The server asked for input that the client cannot give.
  task_failed: A task ended without a result.
  timeout: The answer did not come in time.
  cancelled: The caller cancelled.
  outcome_unknown: The request may or may not have run, and repeating it is not safe.
  limit: A size or a count went past its limit.
  closed: The client is closed.

# Each message becomes a function. {name} takes text, {name:int} an integer, and {@option} is
# replaced by that option's name in the SDK's language. A message without a kind is plain text.
messages:
  badUrl: { kind: config, text: "The endpoint is not an http or https URL. Give one such as https://example.com/mcp." }
  urlWithCredentials:
    kind: config
    text: "The endpoint URL holds a user name or password. Put credentials in {@headers} instead."
  badOption: { kind: config, text: "{option} must be greater than zero." }
  badHeader: { kind: config, text: "The header {name} has a character in its name or value that HTTP does not allow." }
  reservedHeader: { kind: config, text: "The client sets the header {name} itself. Leave it out." }
  badCaFile: { kind: config, text: "No certificate could be read from {path}, which {@caFile} names: {cause}" }
  badParams: { kind: config, text: "The arguments of {method} cannot be sent as JSON: {cause}" }
  badTemplate: { kind: config, text: "The URI template {pattern} cannot be expanded: {cause}" }
  notInEra: { kind: config, text: "{method} does not exist in the {era} era, which this connection speaks." }

  cannotStart: { kind: connect, text: "Could not start {command}: {cause}. Check the command and the PATH." }
  childExited: { kind: connect, text: "The server process ended ({status}). Its last stderr output: {output}" }
  unreachable: { kind: connect, text: "Could not reach {url}: {cause}" }
  connectionBroke: { kind: connect, text: "The connection to {url} broke: {cause}" }
  noResponse: { kind: connect, text: "{url} ended its reply without a response." }
  httpStatus: { kind: connect, text: "{url} answered with HTTP {status:int}: {body}" }
  noCommonVersion:
    kind: connect
    text: "No protocol version in common: the server speaks {theirs}, and this client speaks {ours}."
  notModern:
    { kind: connect, text: "The server does not speak the modern protocol. Leave {@era} at auto. Cause: {cause}" }

  unauthorized: { kind: auth, text: "{url} answered with HTTP {status:int}. Give valid credentials in {@headers}." }
  insecureCredentials:
    kind: blocked
    text: "Refused to send credentials to {url} over plain http. Use https, or set {@allowInsecureCredentials}."
  foreignRedirect:
    kind: blocked
    text: "{url} redirects to another origin, {location}. If you trust that address, connect to it directly."

  rpcFailed: { kind: rpc, text: "{method} failed with code {code:int}: {message}" }
  malformed: { kind: invalid_response, text: "The server's answer to {method} is malformed: {cause}" }
  wrongMediaType:
    kind: invalid_response
    text: "{url} answered with {mediaType} instead of JSON or an event stream. Check that it is an MCP endpoint."
  unknownResultType: { kind: invalid_response, text: "{method} returned a result of the unexpected type {resultType}." }
  inputNeeded:
    {
      kind: input_unavailable,
      text: "The server needs more input to finish {method}, and this client has no way to give it.",
    }

  idleTimeout:
    kind: timeout
    text: "{method} got no answer or progress for {millis:int} ms. Raise {option} if the server needs longer."
  deadlinePassed: { kind: timeout, text: "{method} did not finish before its deadline." }
  callCancelled: { kind: cancelled, text: "{method} was cancelled." }
  outcomeUnknown:
    kind: outcome_unknown
    text: "{method} may have run, so it was not sent again. Check its effect before you repeat it. Cause: {cause}"

  messageTooLarge:
    { kind: limit, text: "A message is larger than {bytes:int} bytes. Raise {@maxMessageBytes} to accept it." }
  tooManyPages: { kind: limit, text: "{method} has more than {pages:int} pages. Raise {@maxPages} to read them all." }
  cursorLoop: { kind: limit, text: "{method} gave the same cursor twice, so the list would never end." }
  tooManyRedirects:
    { kind: limit, text: "{url} redirected more than {count:int} times. Check the URL, or raise {@maxRedirects}." }
  clientClosed: { kind: closed, text: "The client is closed. Connect again to make more calls." }

  itemLeftOut: { text: "Left out item {index:int} of {method}: {cause}" }
  notificationIgnored: { text: "Ignored a malformed {method}: {cause}" }
  callbackFailed: { text: "A callback failed: {cause}" }
  callbacksDropped:
    { text: "Dropped {count:int} notifications, because a callback is too slow. See {@maxQueuedCallbacks}." }
  logLevelRefused: { text: "The server did not take {@logLevel}: {cause}" }
  noHandler: { text: "This client has no handler for {method}." }
