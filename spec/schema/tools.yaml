description: Functions that a server lets a model call.
$defs:
  ObjectSchema:
    description: A JSON Schema whose root is an object.
    x-abstract: true
    type: object
    properties:
      $schema: { type: string, description: The dialect. Absent means 2020-12. }
      type: { const: object }
      properties: { type: object, additionalProperties: { type: object }, x-eras: [legacy], description: The members. }
      required: { type: array, items: { type: string }, x-eras: [legacy], description: The members that must be there. }
    required: [type]
  ToolAnnotations:
    description: What a tool claims about its effects. Believe it only as far as you trust the server.
    type: object
    properties:
      title: { type: string, description: The name that people see. }
      readOnlyHint: { type: boolean, description: The tool changes nothing. Absent means false. }
      destructiveHint: { type: boolean, description: The tool may delete or overwrite. Absent means true. }
      idempotentHint: { type: boolean, description: A repeated call has no further effect. Absent means false. }
      openWorldHint: { type: boolean, description: The tool reaches outside systems. Absent means true. }
  Tool:
    description: A function that a server offers.
    type: object
    allOf: [{ $ref: BaseMetadata }, { $ref: Icons }]
    properties:
      description: { type: string, description: "What the tool does, written for a model." }
      inputSchema: { $ref: ObjectSchema, x-opaque: true, description: The JSON Schema of the arguments. }
      outputSchema:
        description: The JSON Schema of the structured result.
        type: object
        x-shape:
          legacy: { $ref: ObjectSchema }
          modern: { type: object, properties: { $schema: { type: string } } }
      annotations: { $ref: ToolAnnotations }
      execution: { $ref: ToolExecution, x-eras: [legacy] }
      _meta: { $ref: Meta }
    required: [inputSchema]
  ListToolsResult:
    description: One page of tools.
    type: object
    allOf: [{ $ref: PaginatedResult }, { $ref: CacheableResult }]
    properties:
      tools: { type: array, items: { $ref: Tool }, description: The tools on this page. }
    required: [tools]
  CallToolRequestParams:
    description: Runs a tool.
    type: object
    allOf: [{ $ref: InputResponseRequestParams }]
    properties:
      name: { type: string, description: The tool's name. }
      arguments: { type: object, description: "The arguments, as the tool's input schema describes them." }
      task: { $ref: LegacyTaskRequest, x-eras: [legacy], x-managed: true }
    required: [name]
  CallToolResult:
    description: What a tool returned. A tool that failed also returns one, marked as an error.
    type: object
    allOf: [{ $ref: Result }]
    properties:
      content:
        type: array
        items: { $ref: ContentBlock }
        description: The result as blocks for a model.
        # Servers that return structured content often leave this out.
        default: []
      structuredContent: { description: The result as data., x-shape: { legacy: { type: object } } }
      isError: { type: boolean, description: Whether the tool failed. Absent means false. }
    required: [content]
