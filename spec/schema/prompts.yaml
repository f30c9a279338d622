description: Message templates that a user can pick.
$defs:
  PromptArgument:
    description: A value that a prompt takes.
    type: object
    allOf: [{ $ref: BaseMetadata }]
    properties:
      description: { type: string, description: What the value is for. }
      required: { type: boolean, description: Whether the value must be given. }
  Prompt:
    description: A message template that a server offers.
    type: object
    allOf: [{ $ref: BaseMetadata }, { $ref: Icons }]
    properties:
      description: { type: string, description: What the prompt is for. }
      arguments: { type: array, items: { $ref: PromptArgument }, description: The values that it takes. }
      _meta: { $ref: Meta }
  PromptMessage:
    description: One turn of a filled-in prompt.
    type: object
    properties:
      role: { $ref: Role }
      content: { $ref: ContentBlock }
    required: [role, content]
  ListPromptsResult:
    description: One page of prompts.
    type: object
    allOf: [{ $ref: PaginatedResult }, { $ref: CacheableResult }]
    properties:
      prompts: { type: array, items: { $ref: Prompt }, description: The prompts on this page. }
    required: [prompts]
  GetPromptRequestParams:
    description: Fills in a prompt.
    type: object
    allOf: [{ $ref: InputResponseRequestParams }]
    properties:
      name: { type: string, description: The prompt's name. }
      arguments: { type: object, additionalProperties: { type: string }, description: The values to fill in. }
    required: [name]
  GetPromptResult:
    description: A filled-in prompt.
    type: object
    allOf: [{ $ref: Result }]
    properties:
      description: { type: string, description: What the prompt is for. }
      messages: { type: array, items: { $ref: PromptMessage }, description: The turns in order. }
    required: [messages]
