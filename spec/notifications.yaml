# One-way messages. A `callback` becomes a client option that receives the typed params.
# Setting one that has a `filter` makes the client listen for it.
notifications:
  initialized: { method: notifications/initialized, from: client, eras: [legacy], params: NotificationParams }
  cancelled: { method: notifications/cancelled, from: both, params: CancelledNotificationParams }
  progress: { method: notifications/progress, from: both, params: Progress }
  log:
    method: notifications/message
    from: server
    params: LogMessage
    callback:
      {
        name: onLog,
        description: "Receives the server's log entries. A modern server sends none until a log level is set.",
      }
  toolsChanged:
    method: notifications/tools/list_changed
    from: server
    params: NotificationParams
    callback: { name: onToolsChanged, filter: toolsListChanged, description: Runs when the list of tools has changed. }
  promptsChanged:
    method: notifications/prompts/list_changed
    from: server
    params: NotificationParams
    callback:
      { name: onPromptsChanged, filter: promptsListChanged, description: Runs when the list of prompts has changed. }
  resourcesChanged:
    method: notifications/resources/list_changed
    from: server
    params: NotificationParams
    callback:
      name: onResourcesChanged
      filter: resourcesListChanged
      description: Runs when the list of resources or their templates has changed.
  resourceUpdated:
    method: notifications/resources/updated
    from: server
    params: ResourceUpdatedNotificationParams
    callback: { name: onResourceUpdated, description: Runs when a resource that the client subscribes to has changed. }
  rootsChanged: { method: notifications/roots/list_changed, from: client, eras: [legacy], params: NotificationParams }
  subscriptionsAcknowledged:
    method: notifications/subscriptions/acknowledged
    from: server
    eras: [modern]
    params: SubscriptionsAcknowledgedNotificationParams
  elicitationComplete:
    method: notifications/elicitation/complete
    from: server
    eras: [legacy]
    params: ElicitationCompleteNotificationParams
  taskChanged:
    {
      method: notifications/tasks,
      from: server,
      eras: [modern],
      extension: tasks,
      params: TaskStatusNotificationParams,
    }
  legacyTaskChanged: { method: notifications/tasks/status, from: both, eras: [legacy], params: LegacyTaskState }
