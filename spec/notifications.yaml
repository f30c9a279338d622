# One-way messages. A `callback` becomes a client option that receives the typed params.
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
  toolsChanged: { method: notifications/tools/list_changed, from: server, params: NotificationParams }
  promptsChanged: { method: notifications/prompts/list_changed, from: server, params: NotificationParams }
  resourcesChanged: { method: notifications/resources/list_changed, from: server, params: NotificationParams }
  resourceUpdated: { method: notifications/resources/updated, from: server, params: ResourceUpdatedNotificationParams }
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
