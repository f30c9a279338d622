# Requests from client to server. docs/spec.md explains each key.
operations:
  listTools:
    description: Returns one page of the server's tools.
    method: tools/list
    params: PaginatedRequestParams
    result: ListToolsResult
    needs: tools
    repeatable: true
    cacheable: true
    cache: { clearedBy: [toolsChanged] }
    paging: { items: tools, description: "Iterates over all tools, fetching pages as needed." }
  callTool:
    description: Runs a tool, and waits if it becomes a task. A tool that fails returns a result that is marked as an error.
    method: tools/call
    params: CallToolRequestParams
    result: CallToolResult
    needs: tools
    nameHeader: name
    interim: [input_required, task]
    timeout: toolTimeout
  listPrompts:
    description: Returns one page of the server's prompts.
    method: prompts/list
    params: PaginatedRequestParams
    result: ListPromptsResult
    needs: prompts
    repeatable: true
    cacheable: true
    cache: { clearedBy: [promptsChanged] }
    paging: { items: prompts, description: "Iterates over all prompts, fetching pages as needed." }
  getPrompt:
    description: Fills in a prompt.
    method: prompts/get
    params: GetPromptRequestParams
    result: GetPromptResult
    needs: prompts
    nameHeader: name
    interim: [input_required]
    repeatable: true
  listResources:
    description: Returns one page of the server's resources.
    method: resources/list
    params: PaginatedRequestParams
    result: ListResourcesResult
    needs: resources
    repeatable: true
    cacheable: true
    cache: { clearedBy: [resourcesChanged] }
    paging: { items: resources, description: "Iterates over all resources, fetching pages as needed." }
  listResourceTemplates:
    description: Returns one page of the server's resource templates.
    method: resources/templates/list
    params: PaginatedRequestParams
    result: ListResourceTemplatesResult
    needs: resources
    repeatable: true
    cacheable: true
    cache: { clearedBy: [resourcesChanged] }
    paging: { items: resourceTemplates, description: "Iterates over all resource templates, fetching pages as needed." }
  readResource:
    description: Reads a resource.
    method: resources/read
    params: ReadResourceRequestParams
    result: ReadResourceResult
    needs: resources
    nameHeader: uri
    interim: [input_required]
    repeatable: true
    cacheable: true
    cache: { option: readCache, clearedBy: [resourcesChanged, resourceUpdated] }
  complete:
    description: Suggests values for an argument of a prompt or a resource template.
    method: completion/complete
    params: CompleteRequestParams
    result: CompleteResult
    needs: completions
    repeatable: true
  ping:
    description: Checks that the server answers. The modern era has no ping, so there it sends a discovery request.
    method: ping
    eras: [legacy]
    otherwise: discover
    params: RequestParams
    result: EmptyResult
    repeatable: true
  provideTaskInput:
    description: Answers a task's requests for input, under their keys.
    method: tasks/update
    eras: [modern]
    extension: tasks
    params: UpdateTaskRequestParams
    result: EmptyResult
    nameHeader: taskId
    # A server ignores answers to keys that are no longer open.
    repeatable: true
  cancelTask:
    description: Asks a task to stop. It may still finish.
    method: tasks/cancel
    eras: [modern]
    otherwise: cancelLegacyTask
    extension: tasks
    params: TaskRequestParams
    result: EmptyResult
    nameHeader: taskId
    repeatable: true

  # The runtimes send these themselves.
  discover:
    description: Asks a modern server for its versions and capabilities.
    surface: runtime
    method: server/discover
    eras: [modern]
    params: RequestParams
    result: DiscoverResult
    repeatable: true
    cacheable: true
  initialize:
    description: Opens a legacy session.
    surface: runtime
    method: initialize
    eras: [legacy]
    params: InitializeRequestParams
    result: InitializeResult
  setLevel:
    description: Sets the log level of a legacy session.
    surface: runtime
    method: logging/setLevel
    eras: [legacy]
    params: SetLevelRequestParams
    result: EmptyResult
    needs: logging
    repeatable: true
  listen:
    description: Opens a stream of change notifications.
    surface: runtime
    method: subscriptions/listen
    eras: [modern]
    params: SubscriptionsListenRequestParams
    result: SubscriptionsListenResult
    repeatable: true
  subscribeResource:
    description: Starts watching a resource.
    surface: runtime
    method: resources/subscribe
    eras: [legacy]
    params: ResourceRequestParams
    result: EmptyResult
    needs: resources
    repeatable: true
  unsubscribeResource:
    description: Stops watching a resource.
    surface: runtime
    method: resources/unsubscribe
    eras: [legacy]
    params: ResourceRequestParams
    result: EmptyResult
    needs: resources
    repeatable: true
  pollTask:
    description: Polls a task.
    surface: runtime
    method: tasks/get
    eras: [modern]
    extension: tasks
    params: TaskRequestParams
    result: GetTaskResult
    nameHeader: taskId
    repeatable: true
  pollLegacyTask:
    description: Polls a legacy task.
    surface: runtime
    method: tasks/get
    eras: [legacy]
    params: TaskRequestParams
    result: LegacyTaskState
    repeatable: true
  fetchLegacyTaskResult:
    description: Waits for the result of a legacy task, which has the shape of the request that began it.
    surface: runtime
    method: tasks/result
    eras: [legacy]
    params: TaskRequestParams
    result: EmptyResult
    timeout: toolTimeout
    repeatable: true

  # These only describe the wire.
  cancelLegacyTask:
    description: Stops a legacy task.
    surface: none
    method: tasks/cancel
    eras: [legacy]
    params: TaskRequestParams
    result: LegacyTaskState
  listLegacyTasks:
    description: Returns one page of legacy tasks.
    surface: none
    method: tasks/list
    eras: [legacy]
    params: PaginatedRequestParams
    result: LegacyListTasksResult
    repeatable: true

# Requests from a legacy server to the client.
serverRequests:
  ping: { method: ping, params: RequestParams, result: EmptyResult }
  listRoots: { method: roots/list, params: ListRootsRequestParams, result: ListRootsResult }
  elicit: { method: elicitation/create, params: ElicitRequestParams, result: ElicitResult }
  createMessage: { method: sampling/createMessage, params: CreateMessageRequestParams, result: CreateMessageResult }
