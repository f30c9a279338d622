# Where the spec departs from the published schemas on purpose. An erratum that no longer applies fails the check.
errata:
  formNumbers:
    reason: The published form values allow integers only, though a form can ask for any number.
    at: { 2025-11-25: [ElicitResult.content.*], 2026-07-28: [ElicitResult.content.*], tasks: [ElicitResult.content.*] }
  jsonValues:
    reason: The published JSONValue refuses fractions and null, though it stands for any JSON.
    at: { 2026-07-28: [JSONObject.*], tasks: [JSONObject.*] }
  taskMeta:
    reason: The published task requests leave out _meta, which every request may have and every modern one must.
    at:
      2025-11-25: [GetTaskRequest.params._meta, GetTaskPayloadRequest.params._meta, CancelTaskRequest.params._meta]
      tasks: [GetTaskRequest.params._meta, UpdateTaskRequest.params._meta, CancelTaskRequest.params._meta]
  taskResultTypes:
    reason: The result table checks resultType for every operation, so these types do not fix it again.
    at: { tasks: [GetTaskResult.resultType, UpdateTaskResult.resultType, CancelTaskResult.resultType] }

# Published definitions that need no type of their own.
unmodelled:
  envelopes:
    reason: The JSON-RPC envelope is read and written by each runtime, and operations.yaml lists the methods.
    names:
      - JSONRPCMessage
      - JSONRPCRequest
      - JSONRPCNotification
      - JSONRPCResponse
      - JSONRPCResultResponse
      - JSONRPCErrorResponse
      - Request
      - Notification
      - PaginatedRequest
  groupings:
    reason: These only group definitions that are each compared.
    names:
      - ClientRequest
      - ClientNotification
      - ClientResult
      - ServerRequest
      - ServerNotification
      - ServerResult
      - EnumSchema
      - SingleSelectEnumSchema
      - MultiSelectEnumSchema
  plain:
    reason: These name a string, an empty object or any JSON.
    names: [Cursor, ResultType, JSONValue, JSONArray, TasksExtensionCapability]
  fragments:
    reason: The published schemas repeat these inside definitions that are compared, or only in prose.
    names:
      - TaskAugmentedRequestParams
      - WorkingTask
      - InputRequiredTask
      - CompletedTask
      - FailedTask
      - CancelledTask
      - TaskSubscriptionNotifications
      - TaskSubscriptionAcknowledgedNotifications
