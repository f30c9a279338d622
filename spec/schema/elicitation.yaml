description: Questions that a server puts to the user.
$defs:
  FormField:
    description: What every field of a form has.
    x-abstract: true
    type: object
    properties:
      title: { type: string, description: The field's label. }
      description: { type: string, description: Help for the field. }
  TextField:
    description: A field whose value is one string.
    x-abstract: true
    type: object
    allOf: [{ $ref: FormField }]
    properties:
      type: { const: string }
      default: { type: string, description: The value to start with. }
    required: [type]
  ListField:
    description: A field whose value is several strings.
    x-abstract: true
    type: object
    allOf: [{ $ref: FormField }]
    properties:
      type: { const: array }
      minItems: { type: integer, description: The fewest choices. }
      maxItems: { type: integer, description: The most choices. }
      default: { type: array, items: { type: string }, description: The choices to start with. }
    required: [type]
  StringFormat:
    description: The kind of text that a field takes.
    type: string
    enum: [email, uri, date, date-time]
  StringSchema:
    description: A field for free text.
    type: object
    allOf: [{ $ref: TextField }]
    properties:
      minLength: { type: integer, description: The fewest characters. }
      maxLength: { type: integer, description: The most characters. }
      format: { $ref: StringFormat }
  NumberKind:
    description: Whether a number may have a fraction.
    type: string
    enum: [number, integer]
  NumberSchema:
    description: A field for a number.
    type: object
    allOf: [{ $ref: FormField }]
    properties:
      type: { $ref: NumberKind }
      minimum: { type: number, description: The lowest value. }
      maximum: { type: number, description: The highest value. }
      default: { type: number, description: The value to start with. }
    required: [type]
  BooleanSchema:
    description: A field for yes or no.
    type: object
    allOf: [{ $ref: FormField }]
    properties:
      type: { const: boolean }
      default: { type: boolean, description: The value to start with. }
    required: [type]
  Choice:
    description: A value to choose, with its label.
    type: object
    properties:
      const: { type: string, description: The value. }
      title: { type: string, description: The label. }
    required: [const, title]
  UntitledSingleSelectEnumSchema:
    description: A field for one of several values.
    type: object
    allOf: [{ $ref: TextField }]
    properties:
      enum: &values { type: array, items: { type: string }, description: The values to choose from. }
    required: [enum]
  TitledSingleSelectEnumSchema:
    description: A field for one of several labelled values.
    type: object
    allOf: [{ $ref: TextField }]
    properties:
      oneOf: &choices { type: array, items: { $ref: Choice }, description: The values to choose from. }
    required: [oneOf]
  LegacyTitledEnumSchema:
    description: A field for one of several values, with the labels in a second list.
    type: object
    allOf: [{ $ref: UntitledSingleSelectEnumSchema }]
    properties:
      enumNames: { type: array, items: { type: string }, description: One label for each value. }
  UntitledChoices:
    description: The values of a multiple choice.
    type: object
    properties:
      type: { const: string }
      enum: *values
    required: [type, enum]
  TitledChoices:
    description: The labelled values of a multiple choice.
    type: object
    properties:
      anyOf: *choices
    required: [anyOf]
  UntitledMultiSelectEnumSchema:
    description: A field for any of several values.
    type: object
    allOf: [{ $ref: ListField }]
    properties:
      items: { $ref: UntitledChoices }
    required: [items]
  TitledMultiSelectEnumSchema:
    description: A field for any of several labelled values.
    type: object
    allOf: [{ $ref: ListField }]
    properties:
      items: { $ref: TitledChoices }
    required: [items]
  PrimitiveSchemaDefinition:
    description: One field of a form.
    # A choice is also a valid free-text field, so the narrower tests come first.
    anyOf:
      - { $ref: TitledSingleSelectEnumSchema, x-when: { type: [string], oneOf: present } }
      - { $ref: LegacyTitledEnumSchema, x-when: { type: [string], enumNames: present } }
      - { $ref: UntitledSingleSelectEnumSchema, x-when: { type: [string], enum: present } }
      - { $ref: StringSchema, x-when: { type: [string] } }
      - { $ref: NumberSchema, x-when: { type: [number, integer] } }
      - { $ref: BooleanSchema, x-when: { type: [boolean] } }
      - { $ref: TitledMultiSelectEnumSchema, x-when: { type: [array], items.anyOf: present } }
      - { $ref: UntitledMultiSelectEnumSchema, x-when: { type: [array] } }
  FormSchema:
    description: A flat form, as a small subset of JSON Schema.
    type: object
    properties:
      $schema: { type: string, description: The dialect. }
      type: { const: object }
      properties:
        { type: object, additionalProperties: { $ref: PrimitiveSchemaDefinition }, description: The fields by name. }
      required: { type: array, items: { type: string }, description: The fields that must be filled in. }
    required: [type, properties]
  FormMode:
    description: The only mode of a form.
    type: string
    enum: [form]
  ElicitRequestFormParams:
    description: Asks the user to fill in a form.
    type: object
    allOf: [{ $ref: InputParams }]
    properties:
      mode: { $ref: FormMode }
      message: &message { type: string, description: What to tell the user. }
      requestedSchema: { $ref: FormSchema }
    required: [message, requestedSchema]
  ElicitRequestUrlParams:
    description: Asks the user to visit a page, so that secrets never pass through the client.
    x-upstream: ElicitRequestURLParams
    type: object
    allOf: [{ $ref: InputParams }]
    properties:
      mode: { const: url }
      message: *message
      url: { type: string, format: uri, description: The page. }
      elicitationId: &id { type: string, x-eras: [legacy], description: Identifies the visit. }
    required: [mode, message, url]
    x-required: { legacy: [elicitationId] }
  ElicitRequestParams:
    description: A question for the user.
    anyOf:
      - { $ref: ElicitRequestUrlParams, x-when: { mode: [url] } }
      - { $ref: ElicitRequestFormParams, x-when: { requestedSchema: present } }
  ElicitAction:
    description: What the user did.
    type: string
    enum: [accept, decline, cancel]
  FormValue:
    description: The value of one field.
    x-opaque: true
    anyOf: [{ type: [string, number, boolean] }, { type: array, items: { type: string } }]
  ElicitResult:
    description: The user's answer.
    type: object
    allOf: [{ $ref: InputResult }]
    properties:
      action: { $ref: ElicitAction }
      content: { type: object, additionalProperties: { $ref: FormValue }, description: The values of an accepted form. }
    required: [action]
  ElicitationCompleteNotificationParams:
    description: Says that the user finished on the page.
    x-eras: [legacy]
    type: object
    properties:
      elicitationId: *id
    required: [elicitationId]
  UrlElicitationRequiredData:
    description: The data of the error that sends the user to pages first.
    x-eras: [legacy]
    type: object
    properties:
      elicitations: { type: array, items: { $ref: ElicitRequestUrlParams }, description: The pages. }
    required: [elicitations]
