description: How a server asks the client for input in the middle of a request.
$defs:
  InputParams:
    description: What a legacy server adds to a request for input.
    x-abstract: true
    type: object
    properties:
      _meta: { $ref: RequestMeta, x-opaque: true, x-eras: [legacy], description: The request's metadata. }
      task: { $ref: LegacyTaskRequest, x-eras: [legacy] }
  InputResult:
    description: What a legacy client adds to an answer.
    x-abstract: true
    type: object
    properties:
      _meta: { $ref: Meta, x-eras: [legacy] }
  Root:
    description: A folder or file that the server may work in.
    type: object
    properties:
      uri: { type: string, format: uri, description: A file URI. }
      name: { type: string, description: The name that people see. }
      _meta: { $ref: Meta }
    required: [uri]
  ListRootsRequestParams:
    description: The parameters of a request for roots.
    type: object
    properties:
      _meta: { $ref: Meta, x-shape: { legacy: { $ref: RequestMeta } } }
  ListRootsResult:
    description: The client's roots.
    type: object
    allOf: [{ $ref: InputResult }]
    properties:
      roots: { type: array, items: { $ref: Root }, description: Every root. }
    required: [roots]
  ListRootsRequest:
    description: Asks for the client's roots.
    x-eras: [modern]
    type: object
    properties:
      method: { const: roots/list }
      params: { $ref: ListRootsRequestParams }
    required: [method]
  ElicitRequest:
    description: Asks the user.
    x-eras: [modern]
    type: object
    properties:
      method: { const: elicitation/create }
      params: { $ref: ElicitRequestParams }
    required: [method, params]
  InputRequest:
    description: One thing that a server needs.
    x-eras: [modern]
    x-tag: method
    anyOf: [{ $ref: ListRootsRequest }, { $ref: ElicitRequest }, { $ref: CreateMessageRequest }]
  InputResponse:
    description: The answer to one request for input.
    x-eras: [modern]
    anyOf:
      - { $ref: ElicitResult, x-when: { action: present } }
      - { $ref: ListRootsResult, x-when: { roots: present } }
      - { $ref: CreateMessageResult, x-when: { model: present } }
  InputRequests:
    description: What the server needs, under keys of its choice.
    x-eras: [modern]
    type: object
    additionalProperties: { $ref: InputRequest }
  InputResponses:
    description: The answers, under the keys of the requests.
    x-eras: [modern]
    type: object
    additionalProperties: { $ref: InputResponse }
  InputRequiredResult:
    description: Says that a request has to be sent again, with answers.
    x-eras: [modern]
    type: object
    allOf: [{ $ref: Result }]
    properties:
      inputRequests: { $ref: InputRequests }
      requestState: { type: string, description: Opaque state that goes back unchanged. }
  InputResponseRequestParams:
    description: A request that can carry answers from an earlier round.
    x-abstract: true
    type: object
    allOf: [{ $ref: RequestParams }]
    properties:
      inputResponses: { $ref: InputResponses, x-opaque: true, x-eras: [modern], x-managed: true }
      requestState: { type: string, x-eras: [modern], x-managed: true, description: The state of the earlier round. }
