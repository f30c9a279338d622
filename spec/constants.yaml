# Values that every runtime needs. `unit: ms` makes a duration of the native type.
constants:
  modernVersion: { value: "2026-07-28", description: The modern protocol version that the client speaks. }
  legacyVersion: { value: "2025-11-25", description: The legacy protocol version that the client offers. }
  legacyVersions:
    value: ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
    description: The legacy protocol versions that the client accepts.

  versionHeader: { value: mcp-protocol-version, description: The header that carries the protocol version. }
  sessionHeader: { value: mcp-session-id, description: The header that carries a legacy session. }
  methodHeader: { value: mcp-method, description: The header that mirrors a modern request's method. }
  nameHeader: { value: mcp-name, description: The header that mirrors what a modern request names. }
  paramHeaderPrefix: { value: mcp-param-, description: The start of a header that mirrors a tool's argument. }
  lastEventHeader: { value: last-event-id, description: The header that resumes a legacy stream. }
  encodedPrefix: { value: "=?base64?", description: The start of a header value that is in base64. }
  encodedSuffix: { value: "?=", description: The end of a header value that is in base64. }
  jsonMediaType: { value: application/json, description: The media type of one message. }
  eventsMediaType: { value: text/event-stream, description: The media type of a stream of messages. }
  acceptedMediaTypes: { value: "application/json, text/event-stream", description: The Accept header of a POST. }
  reservedHeaders:
    description: The headers that the client sets itself, which a user cannot give.
    value:
      [
        accept,
        connection,
        content-length,
        content-type,
        transfer-encoding,
        mcp-protocol-version,
        mcp-session-id,
        mcp-method,
        mcp-name,
      ]
  credentialHeaders:
    description: The headers whose values are secret. They never appear in an error.
    value: [authorization, proxy-authorization, cookie, set-cookie, x-api-key, api-key, mcp-session-id]
  redacted: { value: "[redacted]", description: What stands in an error in place of a secret. }
  minSecretLength: { value: 6, description: The shortest credential that is taken out of a server's text. }
  errorBodyBytes: { value: 1024, description: How much of an HTTP body an error keeps. }
  streamDrain:
    value: 1000
    unit: ms
    description: How long an event stream may stay open after its response, so that its connection can be reused.
  idleConnection:
    value: 4000
    unit: ms
    description: How long a pooled connection may lie idle. Node and uvicorn close theirs after 5 s, so the client goes first.
  exitDrain:
    value: 200
    unit: ms
    description: How long to wait for a child's exit status or last output once the other has come.

  progressTokenKey: { value: progressToken, description: The metadata key that asks for progress. }
  subscriptionIdKey:
    { value: io.modelcontextprotocol/subscriptionId, description: The metadata key that names a listener. }
  relatedTaskKey:
    value: io.modelcontextprotocol/related-task
    description: The metadata key that ties a legacy request, and its answer, to a task.
  tasksExtension: { value: io.modelcontextprotocol/tasks, description: The identifier of Tasks v2. }
  legacyToolTasks:
    value: [requests, tools, call]
    description: The path in a legacy server's tasks capability which says that tools can run as tasks.
  minPollInterval:
    { value: 10, unit: ms, description: "The shortest wait before a poll or a new stream, whatever a server suggests." }
  paramHeaderKey: { value: x-mcp-header, description: The schema keyword that mirrors an argument into a header. }
  paramHeaderTypes: { value: [string, integer, boolean], description: The types of argument that can be mirrored. }
  schemaDataKeys:
    value: [const, default, enum, examples]
    description: The schema keywords whose values are data, so that nothing in them is a keyword.
  maxToolScopes:
    { value: 64, description: For how many sets of per-call credentials the client keeps tool definitions. }
  endpointEvent: { value: endpoint, description: The event in which an HTTP+SSE server says where to post. }
  webSocketProtocol: { value: mcp, description: The WebSocket subprotocol. }
  rootScheme: { value: "file://", description: What the URI of every root starts with. }
  inheritedEnv:
    description: The environment variables that a child process gets by default.
    value:
      [
        PATH,
        HOME,
        USER,
        LOGNAME,
        SHELL,
        TERM,
        TMPDIR,
        TZ,
        LANG,
        LANGUAGE,
        LC_ALL,
        LC_CTYPE,
        HTTP_PROXY,
        HTTPS_PROXY,
        ALL_PROXY,
        NO_PROXY,
        http_proxy,
        https_proxy,
        all_proxy,
        no_proxy,
        SSL_CERT_FILE,
        SSL_CERT_DIR,
        NODE_EXTRA_CA_CERTS,
        REQUESTS_CA_BUNDLE,
        CURL_CA_BUNDLE,
        APPDATA,
        LOCALAPPDATA,
        USERPROFILE,
        USERNAME,
        HOMEDRIVE,
        HOMEPATH,
        SYSTEMROOT,
        SYSTEMDRIVE,
        PROGRAMFILES,
        COMSPEC,
        PATHEXT,
        TEMP,
        TMP,
      ]

# JSON-RPC error codes. `data` names the type of the error's data.
rpcCodes:
  parseError: { code: -32700 }
  invalidRequest: { code: -32600 }
  methodNotFound: { code: -32601 }
  invalidParams: { code: -32602 }
  internalError: { code: -32603 }
  resourceNotFound: { code: -32002, eras: [legacy] }
  urlElicitationRequired: { code: -32042, eras: [legacy], data: UrlElicitationRequiredData }
  headerMismatch: { code: -32020, eras: [modern] }
  missingCapability: { code: -32021, eras: [modern], data: MissingCapabilityData }
  unsupportedVersion: { code: -32022, eras: [modern], data: UnsupportedVersionData }
