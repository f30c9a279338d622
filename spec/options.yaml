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
  headers:
    description: HTTP headers for every request, such as a bearer token.
    type: stringMap
  caFile:
    description: A PEM file of the certificate authorities to trust, in place of the system's.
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
