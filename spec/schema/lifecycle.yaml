description: How a client and a server agree on a version.
$defs:
  InitializeRequestParams:
    description: Opens a session.
    x-eras: [legacy]
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      protocolVersion: { type: string, description: The newest version that the client speaks. }
      capabilities: { $ref: ClientCapabilities }
      clientInfo: { $ref: Implementation }
    required: [protocolVersion, capabilities, clientInfo]
  InitializeResult:
    description: The terms of a session.
    x-eras: [legacy]
    type: object
    allOf: [{ $ref: Result }]
    properties:
      protocolVersion: { type: string, description: The version that the session uses. }
      capabilities: { $ref: ServerCapabilities }
      serverInfo: { $ref: Implementation }
      instructions: &instructions { type: string, description: "Advice on using the server, meant for a model." }
    required: [protocolVersion, capabilities, serverInfo]
  DiscoverResult:
    description: What a modern server says about itself.
    x-eras: [modern]
    type: object
    allOf: [{ $ref: CacheableResult }]
    properties:
      supportedVersions:
        &versions { type: array, items: { type: string }, description: The versions that the server speaks. }
      capabilities: { $ref: ServerCapabilities }
      instructions: *instructions
      _meta: { $ref: ResultMeta }
    required: [supportedVersions, capabilities]
  UnsupportedVersionData:
    description: The data of the error that refuses a protocol version.
    x-eras: [modern]
    type: object
    properties:
      supported: *versions
      requested: { type: string, description: The version that was refused. }
    required: [supported]
    x-required: { modern: [requested] }
  MissingCapabilityData:
    description: The data of the error that asks for more client capabilities.
    x-eras: [modern]
    type: object
    properties:
      requiredCapabilities: { $ref: ClientCapabilities }
    required: [requiredCapabilities]
