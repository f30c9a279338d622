description: What a client tells its user. None of it goes on the wire.
x-local: true
$defs:
  Era:
    description: The stateful protocol up to 2025-11-25, or the stateless one from 2026-07-28.
    x-closed: true
    type: string
    enum: [legacy, modern]
  EraChoice:
    description: The era to speak, or auto to find out.
    x-closed: true
    type: string
    enum: [auto, legacy, modern]
  OutputValidation:
    description: How strictly structured results are held to their tool's output schema.
    x-closed: true
    type: string
    enum: [strict, warn, "off"]
  ToolStart:
    description: How a tool call began. It has either a task or a result.
    type: object
    properties:
      task:
        {
          $ref: Task,
          description: "The task, if the server runs the call as one. Its id is all that you need to keep.",
        }
      result: { $ref: CallToolResult, description: "The result, if the server answered at once." }
  Server:
    description: What the client learned of the server when it connected.
    type: object
    properties:
      era: { $ref: Era }
      protocolVersion: { type: string, description: The version in use. }
      info: { $ref: Implementation }
      capabilities: { $ref: ServerCapabilities }
      instructions: { type: string, description: "Advice on using the server, meant for a model." }
    required: [era, protocolVersion]
  Catalog:
    description: Everything that a server lists.
    type: object
    properties:
      tools: { type: array, items: { $ref: Tool }, description: All tools. }
      prompts: { type: array, items: { $ref: Prompt }, description: All prompts. }
      resources: { type: array, items: { $ref: Resource }, description: All resources. }
      resourceTemplates: { type: array, items: { $ref: ResourceTemplate }, description: All resource templates. }
    required: [tools, prompts, resources, resourceTemplates]
