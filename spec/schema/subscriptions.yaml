description: Notifications of change that a client asks for.
$defs:
  SubscriptionFilter:
    description: The notifications that a listener wants.
    x-eras: [modern]
    type: object
    properties:
      toolsListChanged: { type: boolean, description: Changes to the list of tools. }
      promptsListChanged: { type: boolean, description: Changes to the list of prompts. }
      resourcesListChanged: { type: boolean, description: Changes to the list of resources. }
      resourceSubscriptions: { type: array, items: { type: string }, description: Changes to these resources. }
      taskIds: { type: array, items: { type: string }, x-extension: tasks, description: Changes to these tasks. }
  SubscriptionsListenRequestParams:
    description: Opens a stream of notifications.
    x-eras: [modern]
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      notifications: { $ref: SubscriptionFilter }
    required: [notifications]
  SubscriptionsAcknowledgedNotificationParams:
    description: The part of a filter that the server will honour.
    x-eras: [modern]
    type: object
    allOf: [{ $ref: NotificationParams }]
    properties:
      notifications: { $ref: SubscriptionFilter }
    required: [notifications]
  SubscriptionsListenResultMeta:
    description: The metadata that ends a stream of notifications.
    x-eras: [modern]
    x-upstream: SubscriptionsListenResultMetaObject
    type: object
    allOf: [{ $ref: ResultMeta }, { $ref: NotificationMeta }]
    required: [io.modelcontextprotocol/subscriptionId]
  SubscriptionsListenResult:
    description: Says that the server ended a stream of notifications on purpose.
    x-eras: [modern]
    type: object
    allOf: [{ $ref: Result }]
    properties:
      _meta: { $ref: SubscriptionsListenResultMeta }
    required: [_meta]
  ResourceUpdatedNotificationParams:
    description: Says that a watched resource changed.
    type: object
    allOf: [{ $ref: NotificationParams }]
    properties:
      uri: { type: string, format: uri, description: The resource or a part of it. }
    required: [uri]
