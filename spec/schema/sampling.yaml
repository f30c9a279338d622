description: How a server borrows the client's model.
x-feature: sampling
$defs:
  ToolUseContent:
    description: The model's wish to call a tool.
    type: object
    properties:
      type: { const: tool_use }
      id: { type: string, description: Identifies this use. }
      name: { type: string, description: The tool's name. }
      input: { type: object, description: The arguments. }
      _meta: { $ref: Meta }
    required: [type, id, name, input]
  ToolResultContent:
    description: What a tool returned to the model.
    type: object
    properties:
      type: { const: tool_result }
      toolUseId: { type: string, description: The use that this answers. }
      content: { type: array, items: { $ref: ContentBlock }, description: The result as blocks. }
      structuredContent: { description: The result as data., x-shape: { legacy: { type: object } } }
      isError: { type: boolean, description: Whether the tool failed. }
      _meta: { $ref: Meta }
    required: [type, toolUseId, content]
  SamplingMessageContentBlock:
    description: One block of a turn.
    x-tag: type
    anyOf:
      - $ref: TextContent
      - $ref: ImageContent
      - $ref: AudioContent
      - $ref: ToolUseContent
      - $ref: ToolResultContent
  SamplingContent:
    description: One block, or several.
    x-oneOrMany: true
    anyOf: [{ $ref: SamplingMessageContentBlock }, { type: array, items: { $ref: SamplingMessageContentBlock } }]
  SamplingMessage:
    description: One turn of a conversation with a model.
    type: object
    properties:
      role: { $ref: Role }
      content: { $ref: SamplingContent }
      _meta: { $ref: Meta }
    required: [role, content]
  ModelHint:
    description: A model that the server would like.
    type: object
    properties:
      name: { type: string, description: Part of the model's name. }
  ModelPreferences:
    description: What matters to the server in the choice of a model.
    type: object
    properties:
      hints: { type: array, items: { $ref: ModelHint }, description: "Wished-for models, best first." }
      costPriority: { type: number, minimum: 0, maximum: 1, description: How much a low price matters. }
      speedPriority: { type: number, minimum: 0, maximum: 1, description: How much speed matters. }
      intelligencePriority: { type: number, minimum: 0, maximum: 1, description: How much ability matters. }
  ToolChoiceMode:
    description: Whether the model may, must or must not use a tool.
    type: string
    enum: [auto, required, none]
  ToolChoice:
    description: Steers the model's use of tools.
    type: object
    properties:
      mode: { $ref: ToolChoiceMode }
  IncludeContext:
    description: Whose context the client should add.
    type: string
    enum: [none, thisServer, allServers]
  CreateMessageRequestParams:
    description: A conversation for the model to continue.
    type: object
    allOf: [{ $ref: InputParams }]
    properties:
      messages: { type: array, items: { $ref: SamplingMessage }, description: The turns so far. }
      maxTokens: { type: integer, description: The longest answer wanted. }
      systemPrompt: { type: string, description: The system prompt that the server suggests. }
      modelPreferences: { $ref: ModelPreferences }
      includeContext: { $ref: IncludeContext }
      temperature: { type: number, description: The sampling temperature. }
      stopSequences: { type: array, items: { type: string }, description: Text that ends the answer. }
      metadata: { type: object, description: Passed on to the model's provider. }
      tools: { type: array, items: { $ref: Tool }, description: The tools that the model may use. }
      toolChoice: { $ref: ToolChoice }
    required: [messages, maxTokens]
  CreateMessageRequest:
    description: Asks the client's model.
    x-eras: [modern]
    type: object
    properties:
      method: { const: sampling/createMessage }
      params: { $ref: CreateMessageRequestParams }
    required: [method, params]
  CreateMessageResult:
    description: The model's turn.
    type: object
    allOf: [{ $ref: SamplingMessage }]
    properties:
      model: { type: string, description: The model that answered. }
      stopReason: { type: string, description: Why the model stopped. }
    required: [model]
