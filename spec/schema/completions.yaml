description: Suggestions for the arguments of prompts and resource templates.
$defs:
  PromptReference:
    description: Names a prompt.
    type: object
    allOf: [{ $ref: BaseMetadata }]
    properties:
      type: { const: ref/prompt }
    required: [type]
  ResourceTemplateReference:
    description: Names a resource template.
    type: object
    properties:
      type: { const: ref/resource }
      uri: { type: string, format: uri-template, description: The template as the server lists it. }
    required: [type, uri]
  Reference:
    description: The prompt or resource template that an argument belongs to.
    x-tag: type
    anyOf: [{ $ref: PromptReference }, { $ref: ResourceTemplateReference }]
  CompletionArgument:
    description: The argument that is being typed.
    type: object
    properties:
      name: { type: string, description: The argument's name. }
      value: { type: string, description: What has been typed so far. }
    required: [name, value]
  CompletionContext:
    description: What else the user has filled in.
    type: object
    properties:
      arguments: { type: object, additionalProperties: { type: string }, description: The other arguments' values. }
  CompleteRequestParams:
    description: Asks for suggestions.
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      ref: { $ref: Reference }
      argument: { $ref: CompletionArgument }
      context: { $ref: CompletionContext }
    required: [ref, argument]
  Completion:
    description: Suggested values, best first.
    type: object
    properties:
      values:
        type: array
        items: { type: string }
        description: Up to 100 suggestions.
        x-shape: { modern: { type: array, items: { type: string }, maxItems: 100 } }
      total: { type: integer, description: How many suggestions there are in all. }
      hasMore: { type: boolean, description: Whether some were left out. }
    required: [values]
  CompleteResult:
    description: The answer to a request for suggestions.
    type: object
    allOf: [{ $ref: Result }]
    properties:
      completion: { $ref: Completion }
    required: [completion]
