# The settings of a client. A duration is in milliseconds here and of the native type in each SDK.
options:
  era:
    description: The era to speak. Auto asks the server.
    type: EraChoice
    default: auto
  clientInfo:
    description: How the client names itself to servers. Without it, the client gives the SDK's name and version.
    type: Implementation
  logLevel:
    description: The lowest level of log entry to ask the server for.
    type: LoggingLevel
  roots:
    description: The folders and files that a server may work in, as file URIs. Without it, the client offers no roots.
    type: Root[]
  sampling:
    description: Must be false. Only the TypeScript SDK lets a server borrow the client's model.
    type: boolean
    default: false
    unless: sampling
  samplingTools:
    description: Says that the sampling handler can give the model tools.
    type: boolean
    default: false
    feature: sampling
  outputValidation:
    description: What a structured result that breaks its tool's output schema does. Strict fails the call.
    type: OutputValidation
    default: strict
  readCache:
    description: Caches resource reads for as long as the server allows. Lists are always cached that way.
    type: boolean
    default: false
  headers:
    description: HTTP headers for every request, such as a bearer token.
    type: stringMap
  caFile:
    description: A PEM file of the certificate authorities to trust, in place of the system's.
    type: string
  certFile:
    description: A PEM file with the client's certificate and its chain, for servers that ask for one.
    type: string
  keyFile:
    description: A PEM file with the certificate's private key, unless the certificate's file has it.
    type: string
  proxy:
    description: >-
      The URL of an HTTP proxy. Without it, HTTPS_PROXY, HTTP_PROXY and NO_PROXY apply to hosts that are not loopback.
    type: string
  allowInsecureCredentials:
    description: Lets credential headers go over plain http to a host that is not loopback.
    type: boolean
    default: false
  timeout:
    description: How long a request may go without an answer or progress.
    type: duration
    default: 60000
  toolTimeout:
    description: How long a tool call may go without an answer or progress.
    type: duration
    default: 600000
  stdioProbeTimeout:
    description: How long a child process may ignore the era probe before the client tries the legacy handshake.
    type: duration
    default: 3000
  httpProbeTimeout:
    description: How long an HTTP server may ignore the era probe before the client tries the legacy handshake.
    type: duration
    default: 10000
  backgroundWait:
    description: How long a tool call waits for the list of tools, and connecting for its subscriptions, before going on.
    type: duration
    default: 5000
  pollInterval:
    description: The wait between polls of a task, if the server suggests none.
    type: duration
    default: 1000
  reconnectDelay:
    description: The wait before a dropped subscription is opened again. It doubles with each failure, and has jitter.
    type: duration
    default: 500
  maxReconnectDelay:
    description: The longest wait before a dropped subscription is opened again.
    type: duration
    default: 30000
  closeTimeout:
    description: The longest that closing takes, however the server behaves.
    type: duration
    default: 2000
  retryDelay:
    description: The wait before a lost request is sent again. It doubles with each attempt.
    type: duration
    default: 100
  maxRetryAfter:
    description: The longest wait that a server may ask for with Retry-After. A longer one fails the call.
    type: duration
    default: 30000
  maxAttempts:
    description: How often a request is sent in all, when sending it again is safe.
    type: integer
    default: 3
  maxInputRounds:
    description: How often one call is sent again because the server asks for input.
    type: integer
    default: 10
  maxCacheBytes:
    description: The size of the result cache. Past it, the oldest entries go.
    type: integer
    default: 16777216
  maxRedirects:
    description: The most redirects that one request follows.
    type: integer
    default: 5
  maxMessageBytes:
    description: The largest message accepted, counted while reading.
    type: integer
    default: 67108864
  maxPages:
    description: The most pages that one list may have.
    type: integer
    default: 10000
  maxQueuedCallbacks:
    description: How many notifications may wait for a slow callback. Later ones are dropped, with a warning.
    type: integer
    default: 10000
  stderrTailBytes:
    description: How much of the end of a child's stderr goes into error messages.
    type: integer
    default: 8192

# Callbacks that receive text from the client itself. Those for notifications are in notifications.yaml.
callbacks:
  onWarning:
    description: Receives problems that the client worked around. Without it they go to the language's usual log.
  onStderr:
    description: Receives each line that a child process writes to stderr.
  onReconnect:
    description: Runs when dropped subscriptions are back, with the cause of the drop. Changes may have been missed.

# Callbacks that answer the server. The client announces only those that are set.
handlers:
  elicitation:
    description: Asks the user to fill in a form. Fields left out of an accepted answer get their defaults.
    params: ElicitRequestFormParams
    result: ElicitResult
  urlElicitation:
    description: Asks the user to visit a page. Show the whole URL, and open it only with their consent.
    params: ElicitRequestUrlParams
    result: ElicitResult
  sampling:
    description: Continues a conversation with your model, for the server. Let the user review both directions.
    params: CreateMessageRequestParams
    result: CreateMessageResult
    feature: sampling

# Options whose type each language declares in its own way.
nativeOptions:
  resourceSubscriptions:
    description: >-
      The resources to subscribe to: none (the default), all, a list of URIs, or those that a function picks. The last
      and all follow the server's list as it changes.
  httpClient:
    description: Your own HTTP client, which the SDK uses and never closes. Its TLS and proxy settings replace the SDK's.
