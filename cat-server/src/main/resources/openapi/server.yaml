# What the other files of this folder refer to.
components:
  parameters:
    domain: {name: domain, in: query, required: true, description: The application., schema: {type: string}, example: shop}
    anyDomain: {name: domain, in: query, description: One application. By default all., schema: {type: string}, example: shop}

  responses:
    Problem:
      description: >-
        400 for a bad parameter or body, 401 without credentials, 403 without the role, 404 for what is not there, 409
        for a change that conflicts, 413 for a body too large, 429 after too many wrong passwords, 500 for what cannot
        be read, and 503 while the server is starting or busy.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Prometheus:
      description: Prometheus's text format.
      content:
        text/plain:
          schema: {type: string}

  schemas:
    Time: {type: integer, format: int64, description: Epoch milliseconds.}
    TimeOrNull: {type: [integer, 'null'], format: int64, description: Epoch milliseconds.}
    Count: {type: integer, format: int64, minimum: 0}
    Millis: {type: [number, 'null'], description: Milliseconds. Null when there are no calls to measure.}
    TraceId: {type: [string, 'null'], description: 'An id for /api/v1/traces/{id}.'}
    Problem:
      description: An RFC 9457 problem document.
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: Names the cause.}
        reason: {type: string, description: 'A word for scripts, where one status has several causes.'}
        field: {type: string, description: "The value at fault, by its path in the body of the request."}
        complaint: {type: string, description: "What is wrong with that value, without its path."}
        minimum: {type: number}
        maximum: {type: number}
        exclusiveMinimum: {type: number}
        exclusiveMaximum: {type: number}
        minLength: {type: integer}
        maxLength: {type: integer}
        maxItems: {type: integer}
    Completeness:
      type: object
      required: [complete, exact, reasons]
      properties:
        complete: {type: boolean, description: False when a row may lack calls.}
        exact: {type: boolean, description: False when there is any reason at all.}
        reasons:
          type: array
          items:
            type: object
            required: [reason, message]
            properties:
              reason: {type: string, examples: [capped, refused, lagging, expired, widened]}
              message: {type: string}
    RefusalReason:
      enum: [unknownProtocol, negativeLength, oversized, truncated, malformed, tooDeep, tooOld, tooEarly]
    RefusedByReason:
      type: object
      propertyNames: {$ref: '#/components/schemas/RefusalReason'}
      additionalProperties: {$ref: '#/components/schemas/Count'}
