description: A server's log, sent to the client.
$defs:
  LoggingLevel:
    description: A syslog severity, from least to most severe.
    type: string
    enum: [debug, info, notice, warning, error, critical, alert, emergency]
  SetLevelRequestParams:
    description: Sets the log level of a session.
    x-eras: [legacy]
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      level: { $ref: LoggingLevel }
    required: [level]
  LogMessage:
    description: One entry of a server's log.
    x-upstream: LoggingMessageNotificationParams
    type: object
    allOf: [{ $ref: NotificationParams }]
    properties:
      level: { $ref: LoggingLevel }
      logger: { type: string, description: The part of the server that wrote the entry. }
      data: { description: "The entry: text or any other JSON." }
    required: [level, data]
