description: What a client and a server can do for each other.
$defs:
  Settings:
    description: The settings of a capability. Being present, even empty, turns it on.
    type: object
  ListCapability:
    description: A list that a peer offers.
    type: object
    properties:
      listChanged: { type: boolean, description: Whether the peer says when the list changes. }
  ResourcesCapability:
    description: What a server offers for resources.
    type: object
    allOf: [{ $ref: ListCapability }]
    properties:
      subscribe: { type: boolean, description: Whether single resources can be watched. }
  RootsCapability:
    description: What a client offers for roots.
    type: object
    properties:
      listChanged: { type: boolean, x-eras: [legacy], description: Whether the client says when its roots change. }
  ElicitationCapability:
    description: The ways in which a client can ask its user.
    type: object
    properties:
      form: { $ref: Settings }
      url: { $ref: Settings }
  SamplingCapability:
    description: What a client's model access supports.
    type: object
    properties:
      context: { $ref: Settings }
      tools: { $ref: Settings }
  ClientCapabilities:
    description: What a client can do for a server.
    type: object
    properties:
      roots: { $ref: RootsCapability }
      elicitation: { $ref: ElicitationCapability }
      sampling: { $ref: SamplingCapability }
      tasks: { $ref: LegacyClientTasks, x-opaque: true, x-eras: [legacy] }
      extensions: &extensions
        type: object
        additionalProperties: { $ref: Settings }
        x-eras: [modern]
        description: Supported extensions by identifier.
      experimental: &experimental
        type: object
        additionalProperties: { $ref: Settings }
        description: Capabilities outside the standard.
  ServerCapabilities:
    description: What a server offers.
    type: object
    properties:
      tools: { $ref: ListCapability }
      prompts: { $ref: ListCapability }
      resources: { $ref: ResourcesCapability }
      completions: { $ref: Settings }
      logging: { $ref: Settings }
      tasks: { $ref: LegacyServerTasks, x-opaque: true, x-eras: [legacy] }
      extensions: *extensions
      experimental: *experimental
