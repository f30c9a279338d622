description: What all requests, results, notifications and errors are built from.
$defs:
  RequestMeta:
    description: The protocol's own keys in the metadata of a request.
    x-upstream: RequestMetaObject
    type: object
    properties:
      io.modelcontextprotocol/protocolVersion:
        { type: string, x-eras: [modern], description: The version that this request is written in. }
      io.modelcontextprotocol/clientInfo: { $ref: Implementation, x-eras: [modern] }
      io.modelcontextprotocol/clientCapabilities: { $ref: ClientCapabilities, x-eras: [modern] }
      io.modelcontextprotocol/logLevel:
        { $ref: LoggingLevel, x-eras: [modern], description: The lowest level to log. Without it nothing is logged. }
      progressToken: { $ref: ProgressToken }
    x-required:
      modern: [io.modelcontextprotocol/protocolVersion, io.modelcontextprotocol/clientCapabilities]
  ResultMeta:
    description: The protocol's own keys in the metadata of a result.
    x-upstream: ResultMetaObject
    type: object
    properties:
      io.modelcontextprotocol/serverInfo: { $ref: Implementation, x-eras: [modern] }
  NotificationMeta:
    description: The protocol's own keys in the metadata of a notification.
    x-upstream: NotificationMetaObject
    type: object
    properties:
      io.modelcontextprotocol/subscriptionId:
        { $ref: RequestId, x-eras: [modern], description: The listen request that asked for this notification. }
  RequestParams:
    description: The parameters of a request that needs none of its own.
    type: object
    properties:
      _meta: { $ref: RequestMeta, x-opaque: true, x-managed: true, description: The request's metadata. }
    x-required: { modern: [_meta] }
  PaginatedRequestParams:
    description: Asks for one page of a list.
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      cursor: { type: string, description: The cursor that the previous page gave. Leave it out for the first page. }
  NotificationParams:
    description: The parameters of a notification that needs none of its own.
    type: object
    properties:
      _meta: { $ref: NotificationMeta, x-opaque: true, description: The notification's metadata. }
  Result:
    description: What every result has.
    x-abstract: true
    type: object
    properties:
      resultType: { type: string, x-eras: [modern], description: 'The kind of result. Absent means "complete".' }
      _meta: { $ref: ResultMeta, x-opaque: true, description: The result's metadata. }
    x-required: { modern: [resultType] }
  EmptyResult:
    description: A result that only says that the request succeeded.
    type: object
    allOf: [{ $ref: Result }]
  PaginatedResult:
    description: One page of a list.
    x-abstract: true
    type: object
    allOf: [{ $ref: Result }]
    properties:
      nextCursor: { type: string, description: "Present, even if empty, when another page follows." }
  CacheScope:
    description: Whether a cached result may be shared between callers.
    x-eras: [modern]
    type: string
    enum: [public, private]
  CacheableResult:
    description: A result that says how long it stays fresh.
    x-abstract: true
    type: object
    allOf: [{ $ref: Result }]
    properties:
      ttlMs: { type: integer, minimum: 0, x-eras: [modern], description: Milliseconds of freshness. Absent means 0. }
      cacheScope: { $ref: CacheScope, x-eras: [modern] }
    x-required: { modern: [ttlMs, cacheScope] }
  RpcError:
    description: A JSON-RPC error as the peer sent it.
    x-upstream: Error
    type: object
    properties:
      code: { type: integer, description: The kind of error. }
      message: { type: string, description: One sentence on what went wrong. }
      data: { description: "Details, in a shape that the code implies." }
    required: [code, message]
  CancelledNotificationParams:
    description: Says that the sender no longer wants an answer.
    type: object
    allOf: [{ $ref: NotificationParams }]
    properties:
      requestId: { $ref: RequestId }
      reason: { type: string, description: "Why, for the peer's log." }
    x-required: { modern: [requestId] }
  Progress:
    description: How far a running request has come.
    x-upstream: ProgressNotificationParams
    type: object
    allOf: [{ $ref: NotificationParams }]
    properties:
      progressToken: { $ref: ProgressToken }
      progress: { type: number, description: The work done so far. It only grows. }
      total: { type: number, description: "All the work, if the server knows." }
      message: { type: string, description: What is happening now. }
    required: [progressToken, progress]
