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
  badUrl:
    {
      kind: config,
      text: "The endpoint is not an http, https, ws or wss URL. Give one such as https://example.com/mcp.",
    }
  urlWithCredentials:
    kind: config
    text: "The endpoint URL holds a user name or password. Put credentials in {@headers} instead."
  badOption: { kind: config, text: "{option} must be greater than zero." }
  badHeader: { kind: config, text: "The header {name} has a character in its name or value that HTTP does not allow." }
  reservedHeader: { kind: config, text: "The client sets the header {name} itself. Leave it out." }
  badCaFile: { kind: config, text: "No certificate could be read from {path}, which {@caFile} names: {cause}" }
  badCertificate: { kind: config, text: "The client certificate of {@certFile} and {@keyFile} cannot be used: {cause}" }
  badProxy: { kind: config, text: "The proxy is not an http or https URL. Check {@proxy} and the environment." }
  badRoot: { kind: config, text: "The root {uri} is not a file:// URI." }
  rootsNotOffered:
    { kind: config, text: "Roots can change only if {@roots} was set on connecting. An empty list will do." }
  badMethod:
    { kind: config, text: "A method is made of letters, digits and the signs _ $ . / : -, and {method} is not." }
  unsafeHeaderInteger:
    { kind: config, text: "The argument for the header {name} is beyond 2^53, which the protocol forbids." }
  samplingOption: { kind: config, text: "Sampling exists only in the TypeScript SDK. Leave the sampling option out." }
  notAvailable: { kind: config, text: "{part} is not available here: {cause}" }
  badParams: { kind: config, text: "The arguments of {method} cannot be sent as JSON: {cause}" }
  badTemplate: { kind: config, text: "The URI template {pattern} cannot be expanded: {cause}" }
  notInEra: { kind: config, text: "{method} does not exist in the {era} era, which this connection speaks." }

  cannotStart: { kind: connect, text: "Could not start {command}: {cause}. Check the command and the PATH." }
  childExited: { kind: connect, text: "The server process ended ({status}). Its last stderr output: {output}" }
  unreachable: { kind: connect, text: "Could not reach {url}: {cause}" }
  connectionBroke: { kind: connect, text: "The connection to {url} broke: {cause}" }
  channelClosed: { kind: connect, text: "The connection ended: {cause}" }
  cannotOpen: { kind: connect, text: "Could not open the connection: {cause}" }
  listenerEnded: { kind: connect, text: "The server ended the stream of notifications." }
  notWatched: { kind: connect, text: "The server does not report changes to {subject}." }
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
  nothingAsked: { text: "it asks for input, but has neither requests nor state" }
  noTaskResult: { text: "the task is completed, but has no result" }
  malformed: { kind: invalid_response, text: "The server's answer to {method} is malformed: {cause}" }
  wrongMediaType:
    kind: invalid_response
    text: "{url} answered with {mediaType} instead of JSON or an event stream. Check that it is an MCP endpoint."
  unknownResultType: { kind: invalid_response, text: "{method} returned a result of the unexpected type {resultType}." }
  outputMismatch:
    kind: invalid_response
    text: "The result of the tool {tool} breaks its output schema: {cause}. The error has the result; see {@outputValidation}."
  noStructuredContent: { text: "it has no structured content" }

  inputUnavailable: { kind: input_unavailable, text: "The server asks for {method}, which needs the option {option}." }
  inputUnknown:
    { kind: input_unavailable, text: "The server asks for {method} in a form that this client does not know." }
  samplingUnsupported:
    kind: input_unavailable
    text: "The server asks for sampling, which only the TypeScript SDK supports."
  handlerFailed: { kind: input_unavailable, text: "The handler for {method} failed: {cause}" }

  taskFailed: { kind: task_failed, text: "The task {taskId} ended as {status}: {cause}" }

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
  tooManyRounds:
    { kind: limit, text: "{method} asked for input more than {rounds:int} times. Raise {@maxInputRounds} to go on." }
  tooManyRedirects:
    { kind: limit, text: "{url} redirected more than {count:int} times. Check the URL, or raise {@maxRedirects}." }
  clientClosed: { kind: closed, text: "The client is closed. Connect again to make more calls." }

  # Causes, which go into the messages above.
  exitStatus: { text: "exit status {code:int}" }
  exitSignal: { text: "signal {signal}" }
  outputClosed: { text: "it closed its output" }
  beforeSending: { text: "before the request was sent" }
  noMediaType: { text: "no media type" }
  connecting: { text: Connecting }
  webSocketStatus: { text: "WebSocket status {code:int}" }
  dialectUnsupported: { text: "the dialect {dialect} is not supported" }

  itemLeftOut: { text: "Left out item {index:int} of {method}: {cause}" }
  notificationIgnored: { text: "Ignored a malformed {method}: {cause}" }
  callbackFailed: { text: "A callback failed: {cause}" }
  callbacksDropped:
    { text: "Dropped {count:int} notifications, because a callback is too slow. See {@maxQueuedCallbacks}." }
  logLevelRefused: { text: "The server did not take {@logLevel}: {cause}" }
  toolLeftOut: { text: "Left out the tool {tool}: {cause}" }
  headerUnreachable: { text: "x-mcp-header {name} is not on a plain chain of properties" }
  headerNotToken: { text: "x-mcp-header {name} is not a valid header name" }
  headerRepeated: { text: "x-mcp-header {name} is used twice" }
  headerWrongType: { text: "x-mcp-header {name} is not on a string, an integer or a boolean" }
  toolsNotLoaded: { text: "Calls go on without tool definitions, since the list failed: {cause}" }
  schemaUnusable:
    { text: "The results of the tool {tool} are not checked, since its output schema is unusable: {cause}" }
  listenerRefused: { text: "Some changes will not be reported: {cause}" }
  # The server sees only this of a handler's failure.
  handlerFailedForServer: { text: "The client could not answer." }
