description: The blocks that tool results and prompts are made of.
$defs:
  Annotated:
    description: An item with hints and metadata.
    x-abstract: true
    type: object
    properties:
      annotations: { $ref: Annotations }
      _meta: { $ref: Meta }
  Media:
    description: Bytes with a media type.
    x-abstract: true
    type: object
    allOf: [{ $ref: Annotated }]
    properties:
      data: { type: string, format: byte, description: The bytes in base64. }
      mimeType: { type: string, description: The media type of the bytes. }
    required: [data, mimeType]
  TextContent:
    description: A block of text.
    type: object
    allOf: [{ $ref: Annotated }]
    properties:
      type: { const: text }
      text: { type: string, description: The text. }
    required: [type, text]
  ImageContent:
    description: A picture.
    type: object
    allOf: [{ $ref: Media }]
    properties:
      type: { const: image }
    required: [type]
  AudioContent:
    description: A sound.
    type: object
    allOf: [{ $ref: Media }]
    properties:
      type: { const: audio }
    required: [type]
  ResourceLink:
    description: Points to a resource that the client can read.
    type: object
    allOf: [{ $ref: Resource }]
    properties:
      type: { const: resource_link }
    required: [type]
  EmbeddedResource:
    description: A resource's contents, given in place.
    type: object
    allOf: [{ $ref: Annotated }]
    properties:
      type: { const: resource }
      resource: { $ref: ResourceContents }
    required: [type, resource]
  ContentBlock:
    description: One block of a tool result or a prompt message.
    x-tag: type
    anyOf:
      - $ref: TextContent
      - $ref: ImageContent
      - $ref: AudioContent
      - $ref: ResourceLink
      - $ref: EmbeddedResource
