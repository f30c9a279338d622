description: The Tasks v2 extension, for work that outlives its request.
x-eras: [modern]
x-extension: tasks
$defs:
  TaskInfo:
    description: What a task has in both eras.
    x-eras: [legacy, modern]
    x-abstract: true
    type: object
    properties:
      taskId: &id { type: string, description: Identifies the task. }
      status: { $ref: TaskStatus }
      statusMessage: { type: string, description: The status in words. }
      createdAt: { type: string, description: "When the task began, in ISO 8601." }
      lastUpdatedAt: { type: string, description: "When the task last changed, in ISO 8601." }
    required: [taskId, status, createdAt, lastUpdatedAt]
  Task:
    description: Work that a server goes on with after it has answered.
    type: object
    allOf: [{ $ref: TaskInfo }]
    properties:
      ttlMs:
        { type: [integer, "null"], description: Milliseconds from creation that the task is kept. Null means no limit. }
      pollIntervalMs: { type: integer, description: Milliseconds to wait between polls. }
    required: [ttlMs]
  DetailedTask:
    description: A task with whatever its status brings.
    type: object
    allOf: [{ $ref: Task }]
    properties:
      inputRequests: { $ref: InputRequests }
      result: { type: object, description: The result of a completed task. }
      error: { $ref: RpcError }
  CreateTaskResult:
    description: A task, given in place of a result.
    type: object
    allOf: [{ $ref: Result }, { $ref: Task }]
    properties:
      resultType: { const: task }
  TaskRequestParams:
    description: Names a task.
    x-eras: [legacy, modern]
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      taskId: *id
    required: [taskId]
  UpdateTaskRequestParams:
    description: Gives a task the input that it waits for.
    type: object
    allOf: [{ $ref: TaskRequestParams }]
    properties:
      inputResponses: { $ref: InputResponses }
    required: [inputResponses]
  GetTaskResult:
    description: The state of a task when it was polled.
    type: object
    allOf: [{ $ref: Result }, { $ref: DetailedTask }]
  TaskStatusNotificationParams:
    description: The state of a task when it changed.
    type: object
    allOf: [{ $ref: NotificationParams }, { $ref: DetailedTask }]
