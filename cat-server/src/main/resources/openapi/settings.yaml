# The settings that can be changed while the server runs.
paths:
  /api/v1/settings/sampling:
    get:
      operationId: getSampling
      summary: The share of trees that clients send whole
      responses:
        '200': {$ref: '#/components/responses/Sampling'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: saveSampling
      summary: Sets the share of trees that clients send whole. For an editor
      parameters: [{$ref: '#/components/parameters/revision'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Sampling'}}}}
      responses:
        '200': {$ref: '#/components/responses/Sampling'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: resetSampling
      summary: Goes back to the configured value. For an editor
      parameters: [{$ref: '#/components/parameters/revision'}]
      responses:
        '200': {$ref: '#/components/responses/Sampling'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/settings/slow-calls:
    get:
      operationId: getSlowCalls
      summary: When a call is slow
      responses:
        '200': {$ref: '#/components/responses/SlowCalls'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: saveSlowCalls
      summary: Sets when a call is slow. For an editor
      parameters: [{$ref: '#/components/parameters/revision'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SlowCalls'}}}}
      responses:
        '200': {$ref: '#/components/responses/SlowCalls'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: resetSlowCalls
      summary: Goes back to the configured value. For an editor
      parameters: [{$ref: '#/components/parameters/revision'}]
      responses:
        '200': {$ref: '#/components/responses/SlowCalls'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/settings/names:
    get:
      operationId: getNameRules
      summary: How ids are folded out of names
      responses:
        '200': {$ref: '#/components/responses/NameRules'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: saveNameRules
      summary: Sets how ids are folded out of names. For an editor
      parameters: [{$ref: '#/components/parameters/revision'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NameRules'}}}}
      responses:
        '200': {$ref: '#/components/responses/NameRules'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: resetNameRules
      summary: Goes back to the configured value. For an editor
      parameters: [{$ref: '#/components/parameters/revision'}]
      responses:
        '200': {$ref: '#/components/responses/NameRules'}
        default: {$ref: '#/components/responses/Problem'}

components:
  parameters:
    revision:
      name: revision
      in: query
      description: The revision that was edited. If there is a newer one, the answer is 409 and nothing changes.
      schema: {type: integer}

  responses:
    Sampling:
      description: As they are now.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Revised', required: [value], properties: {value: {$ref: '#/components/schemas/Sampling'}}}
    SlowCalls:
      description: As they are now.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Revised', required: [value], properties: {value: {$ref: '#/components/schemas/SlowCalls'}}}
    NameRules:
      description: As they are now.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Revised', required: [value], properties: {value: {$ref: '#/components/schemas/NameRules'}}}

  schemas:
    Revised:
      type: object
      required: [saved, revision]
      properties:
        saved: {type: boolean, description: False while the configured value applies.}
        revision: {$ref: '#/components/schemas/Count'}
    Share: {type: number, minimum: 0.0001, maximum: 1}
    SlowKind: {enum: [url, sql, call, service, cache]}
    SlowMillis: {type: integer, minimum: 1, maximum: 86400000}
    Sampling:
      type: object
      required: [share, domains]
      properties:
        share: {$ref: '#/components/schemas/Share'}
        domains:
          type: array
          items:
            type: object
            required: [domain, share]
            properties: {domain: {type: string}, share: {$ref: '#/components/schemas/Share'}}
    SlowCalls:
      type: object
      required: [ms, domains]
      properties:
        ms:
          description: A kind that is left out has its standard threshold.
          type: object
          propertyNames: {$ref: '#/components/schemas/SlowKind'}
          additionalProperties: {$ref: '#/components/schemas/SlowMillis'}
        domains:
          type: array
          items:
            type: object
            required: [domain, kind, ms]
            properties:
              domain: {type: string}
              kind: {$ref: '#/components/schemas/SlowKind'}
              ms: {$ref: '#/components/schemas/SlowMillis'}
    NameRules:
      type: object
      required: [paths, sql, patterns]
      properties:
        paths: {type: boolean}
        sql: {type: boolean}
        patterns:
          type: array
          items: {type: object, required: [type, pattern], properties: {type: {type: string}, pattern: {type: string}}}
