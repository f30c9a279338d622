description: Pieces that many messages share.
$defs:
  Meta:
    description: Data that a peer attaches under prefixed keys.
    type: object
  RequestId:
    description: Pairs a response with its request.
    type: [string, integer]
  ProgressToken:
    description: Pairs a progress report with its request.
    type: [string, integer]
  Role:
    description: One side of a conversation.
    type: string
    enum: [user, assistant]
  IconTheme:
    description: The background that an icon was drawn for.
    type: string
    enum: [light, dark]
  Icon:
    description: A picture that a user interface can show beside an item.
    type: object
    properties:
      src: { type: string, format: uri, description: "Where the picture is: a web or data URI." }
      mimeType: { type: string, description: The picture's media type. }
      sizes: { type: array, items: { type: string }, description: 'Sizes such as "48x48", or "any".' }
      theme: { $ref: IconTheme }
    required: [src]
  Annotations:
    description: Hints on who an item is for and how much it matters.
    type: object
    properties:
      audience: { type: array, items: { $ref: Role }, description: Who should see the item. }
      priority: { type: number, minimum: 0, maximum: 1, description: From 0 (optional) to 1 (essential). }
      lastModified: { type: string, description: "When the item last changed, in ISO 8601." }
  BaseMetadata:
    description: The two names of an item.
    x-abstract: true
    type: object
    properties:
      name: { type: string, description: The name that programs use. }
      title: { type: string, description: The name that people see. }
    required: [name]
  Icons:
    description: An item that can have pictures.
    x-abstract: true
    type: object
    properties:
      icons: { type: array, items: { $ref: Icon }, description: Pictures of the item. }
  Implementation:
    description: Names a client or a server. It is self-reported, so never base trust on it.
    type: object
    allOf: [{ $ref: BaseMetadata }, { $ref: Icons }]
    properties:
      version: { type: string, description: The program's own version. }
      description: { type: string, description: What the program does. }
      websiteUrl: { type: string, format: uri, description: The program's home page. }
    required: [version]
  TaskStatus:
    description: Where a task stands.
    x-extension: tasks
    type: string
    enum: [working, input_required, completed, failed, cancelled]
