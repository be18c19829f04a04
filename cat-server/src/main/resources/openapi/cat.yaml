# The URLs of CAT. Their documents have CAT's shapes: see docs/reference/cat-reports.md and docs/instrument/cat-clients.md.
paths:
  /cat/s/router:
    get:
      operationId: catRouter
      summary: Tells a CAT client where to send and how much to sample
      security: []
      parameters:
        - $ref: '#/components/parameters/catDomain'
        - {name: op, in: query, description: Without it only the addresses are given., schema: {enum: [json, xml]}}
        - {name: token, in: query, description: Its presence marks the Java client 4.0 and its value is ignored., schema: {type: string}}
      responses:
        '200':
          description: In the form that the client can read.
          content:
            text/plain:
              schema: {type: string}
            application/xml:
              schema: {type: string}
            application/json:
              schema: {type: object, required: [kvs], properties: {kvs: {type: object, additionalProperties: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /cat/r/{page}:
    get:
      operationId: catPage
      summary: One of CAT's report pages, as data
      parameters:
        - name: page
          in: path
          required: true
          schema: {enum: [t, e, p, h, cross, matrix, dependency, state, top, storage, business]}
        - {name: forceDownload, in: query, required: true, schema: {enum: [xml, json]}}
        - $ref: '#/components/parameters/catDomain'
        - $ref: '#/components/parameters/catIp'
        - $ref: '#/components/parameters/catType'
        - $ref: '#/components/parameters/catName'
        - {name: date, in: query, description: yyyyMMddHH or yyyyMMdd in the server's zone., schema: {type: string}, example: '2026031010'}
        - {name: step, in: query, description: Moves the range by so many of its own length., schema: {type: integer}, example: -1}
        - {name: op, in: query, schema: {enum: [view, graphs, history], default: view}}
        - {name: reportType, in: query, description: The length of a history., schema: {enum: [day, week, month], default: day}}
        - {name: startDate, in: query, description: The start of a history or of the business charts., schema: {type: string}, example: '20260309'}
        - {name: endDate, in: query, description: Their end., schema: {type: string}, example: '20260311'}
        - {name: timeRange, in: query, description: The hours of the business charts., schema: {type: integer, minimum: 1, maximum: 48, default: 4}}
        - {name: id, in: query, description: A storage's name., schema: {type: string}}
        - {name: status, in: query, description: A problem's name., schema: {type: string}}
        - {name: urlThreshold, in: query, schema: {$ref: '#/components/schemas/Threshold'}}
        - {name: sqlThreshold, in: query, schema: {$ref: '#/components/schemas/Threshold'}}
        - {name: serviceThreshold, in: query, schema: {$ref: '#/components/schemas/Threshold'}}
        - {name: callThreshold, in: query, schema: {$ref: '#/components/schemas/Threshold'}}
        - {name: cacheThreshold, in: query, schema: {$ref: '#/components/schemas/Threshold'}}
      responses:
        '200':
          description: CAT's document for the page.
          headers:
            Catamount-Completeness: {$ref: '#/components/headers/Completeness'}
          content:
            text/xml:
              schema: {type: string}
            application/json:
              schema: {type: object, additionalProperties: true}
        default: {$ref: '#/components/responses/Problem'}
  /cat/r/model/{report}/{domain}/{period}:
    get:
      operationId: catModel
      summary: A report alone, as CAT's servers ask each other for it
      parameters:
        - name: report
          in: path
          required: true
          schema: {enum: [transaction, event, problem, heartbeat, cross, matrix, dependency, state, top, storage, business]}
        - {name: domain, in: path, required: true, description: For a storage its name and type., schema: {type: string}, example: trade-SQL}
        - {name: period, in: path, required: true, description: This hour or the last., schema: {enum: [CURRENT, LAST]}}
        - $ref: '#/components/parameters/catIp'
        - $ref: '#/components/parameters/catType'
        - $ref: '#/components/parameters/catName'
      responses:
        '200':
          description: Always gzipped.
          headers:
            Catamount-Completeness: {$ref: '#/components/headers/Completeness'}
          content:
            application/xml:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /cat/r/m/{id}:
    get:
      operationId: catMessage
      summary: The link to a tree that applications put in their logs
      parameters:
        - $ref: '#/components/parameters/traceId'
      responses:
        '302':
          description: Leads to the trace.
          headers:
            Location: {required: true, schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

components:
  parameters:
    catDomain: {name: domain, in: query, description: The application., schema: {type: string}, example: shop}
    catIp: {name: ip, in: query, description: One host., schema: {type: string, default: All}}
    catType: {name: type, in: query, description: A call's or problem's type. For a storage SQL or Cache., schema: {type: string}, example: SQL}
    catName: {name: name, in: query, description: A call's name. On the business page the domain., schema: {type: string}}

  schemas:
    Threshold: {type: integer, minimum: 0, description: On the problem page slow calls under so many milliseconds are hidden.}
