description: The tasks of 2025-11-25. Their published names collide with Tasks v2, so ours start with Legacy.
x-eras: [legacy]
$defs:
  TaskSupport:
    description: Whether a tool can, or has to, run as a task.
    type: string
    enum: [forbidden, optional, required]
  ToolExecution:
    description: How a tool runs.
    type: object
    properties:
      taskSupport: { $ref: TaskSupport }
  LegacyTaskRequest:
    description: Asks for a request to run as a task.
    x-upstream: TaskMetadata
    type: object
    properties:
      ttl: { type: integer, description: Milliseconds to keep the task. }
  LegacyRelatedTask:
    description: Ties a message to a task.
    x-upstream: RelatedTaskMetadata
    type: object
    properties:
      taskId: { type: string, description: Identifies the task. }
    required: [taskId]
  LegacyTask:
    description: Work that a legacy peer goes on with after it has answered.
    x-upstream: Task
    type: object
    allOf: [{ $ref: TaskInfo }]
    properties:
      ttl:
        { type: [integer, "null"], description: Milliseconds from creation that the task is kept. Null means no limit. }
      pollInterval: { type: integer, description: Milliseconds to wait between polls. }
    required: [ttl]
  LegacyCreateTaskResult:
    description: A task, given in place of a result.
    x-upstream: CreateTaskResult
    type: object
    allOf: [{ $ref: Result }]
    properties:
      task: { $ref: LegacyTask }
    required: [task]
  LegacyTaskState:
    description: The state of a task when it was polled, cancelled or changed.
    type: object
    allOf: [{ $ref: Result }, { $ref: LegacyTask }]
  LegacyListTasksResult:
    description: One page of tasks.
    x-upstream: ListTasksResult
    type: object
    allOf: [{ $ref: PaginatedResult }]
    properties:
      tasks: { type: array, items: { $ref: LegacyTask }, description: The tasks on this page. }
    required: [tasks]
  LegacyTaskMethods:
    description: The optional task methods that a peer answers.
    x-abstract: true
    type: object
    properties:
      list: { $ref: Settings }
      cancel: { $ref: Settings }
  LegacyClientTasks:
    description: The requests that a client can run as tasks.
    x-abstract: true
    type: object
    allOf: [{ $ref: LegacyTaskMethods }]
    properties:
      requests:
        type: object
        properties:
          elicitation: { type: object, properties: { create: { $ref: Settings } } }
          sampling: { type: object, properties: { createMessage: { $ref: Settings } } }
  LegacyServerTasks:
    description: The requests that a server can run as tasks.
    x-abstract: true
    type: object
    allOf: [{ $ref: LegacyTaskMethods }]
    properties:
      requests:
        type: object
        properties:
          tools: { type: object, properties: { call: { $ref: Settings } } }
