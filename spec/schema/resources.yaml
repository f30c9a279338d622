description: Data that a server offers under URIs.
$defs:
  ResourceInfo:
    description: What resources and their templates have in common.
    x-abstract: true
    type: object
    allOf: [{ $ref: BaseMetadata }, { $ref: Icons }, { $ref: Annotated }]
    properties:
      description: { type: string, description: What the data is. }
      mimeType: { type: string, description: The media type of the data. }
  Resource:
    description: A piece of data that a client can read.
    type: object
    allOf: [{ $ref: ResourceInfo }]
    properties:
      uri: &uri { type: string, format: uri, description: The resource's address. }
      size: { type: integer, description: The size in bytes before any encoding. }
    required: [uri]
  ResourceTemplate:
    description: A family of resources whose addresses follow a pattern.
    type: object
    allOf: [{ $ref: ResourceInfo }]
    properties:
      uriTemplate: { type: string, format: uri-template, description: The pattern as an RFC 6570 template. }
    required: [uriTemplate]
  ContentsInfo:
    description: What text and binary contents have in common.
    x-abstract: true
    x-upstream: ResourceContents
    type: object
    properties:
      uri: *uri
      mimeType: { type: string, description: The media type of the contents. }
      _meta: { $ref: Meta }
    required: [uri]
  TextResourceContents:
    description: The contents of a resource as text.
    type: object
    allOf: [{ $ref: ContentsInfo }]
    properties:
      text: { type: string, description: The text. }
    required: [text]
  BlobResourceContents:
    description: The contents of a resource as bytes.
    type: object
    allOf: [{ $ref: ContentsInfo }]
    properties:
      blob: { type: string, format: byte, description: The bytes in base64. }
    required: [blob]
  ResourceContents:
    description: The contents of a resource, as text or as bytes.
    x-upstream: null
    anyOf:
      - { $ref: TextResourceContents, x-when: { text: present } }
      - { $ref: BlobResourceContents, x-when: { blob: present } }
  ListResourcesResult:
    description: One page of resources.
    type: object
    allOf: [{ $ref: PaginatedResult }, { $ref: CacheableResult }]
    properties:
      resources: { type: array, items: { $ref: Resource }, description: The resources on this page. }
    required: [resources]
  ListResourceTemplatesResult:
    description: One page of resource templates.
    type: object
    allOf: [{ $ref: PaginatedResult }, { $ref: CacheableResult }]
    properties:
      resourceTemplates: { type: array, items: { $ref: ResourceTemplate }, description: The templates on this page. }
    required: [resourceTemplates]
  ResourceRequestParams:
    description: Names one resource.
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      uri: *uri
    required: [uri]
  ReadResourceRequestParams:
    description: Reads a resource.
    type: object
    allOf: [{ $ref: ResourceRequestParams }, { $ref: InputResponseRequestParams }]
  ReadResourceResult:
    description: What a resource holds.
    type: object
    allOf: [{ $ref: CacheableResult }]
    properties:
      contents: { type: array, items: { $ref: ResourceContents }, description: The resource or its parts. }
    required: [contents]
