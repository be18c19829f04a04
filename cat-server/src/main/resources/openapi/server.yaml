# The files of this folder are merged into /api/v1/openapi.json. OpenApiTest checks them against a running server, and
# fails on any field that they leave out.
openapi: 3.1.0
info:
  title: Catamount
  description: >-
    The HTTP API of a Catamount server. Times in answers are epoch milliseconds. An empty parameter counts as none.
    Later versions may add fields to any answer. A route needs the role viewer unless it says otherwise.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - token: []
  - session: []

paths:
  /healthz:
    get:
      operationId: health
      summary: Whether the process serves
      description: The answer is a 503 with the reason threadStopped once only a restart will help.
      security: []
      responses:
        '200':
          description: It does.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
        default: {$ref: '#/components/responses/Problem'}
  /readyz:
    get:
      operationId: readiness
      summary: Whether it listens, has caught up with its log, and can write
      description: If not, the answer is a 503 with the reason starting, recovering, draining, displaced, threadStopped, disk, kafka or store.
      security: []
      parameters:
        - name: exclude
          in: query
          description: Leaves the store out, for a load balancer in front of intake, which goes on while the store is down.
          schema: {enum: [store]}
      responses:
        '200':
          description: It is ready.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ready}}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      operationId: serverMetrics
      summary: The main figures of the server's state
      responses:
        '200': {$ref: '#/components/responses/Prometheus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/openapi.json:
    get:
      operationId: openApi
      summary: This document
      responses:
        '200':
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: {type: object, required: [openapi, info, paths], additionalProperties: true}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/state:
    get:
      operationId: state
      summary: The server's books and health
      responses:
        '200':
          description: The state at this moment.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/State'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/backup:
    get:
      operationId: backup
      summary: The whole store at one moment, for catctl restore. It takes an administrator
      responses:
        '200':
          description: The backup. One that fails midway ends with a broken connection.
          content:
            application/octet-stream:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clients:
    get:
      operationId: clients
      summary: The open connections of CAT's clients, and of V1 clients that have registered
      responses:
        '200':
          description: The newest first.
          content:
            application/json:
              schema:
                type: object
                required: [clients]
                properties:
                  clients:
                    type: array
                    items:
                      type: object
                      required: [address, protocol, domain, connected, lastHeard]
                      properties:
                        address: {type: string}
                        protocol: {enum: [V1, NT1, PT1, NM1, null], description: Of its first frame.}
                        domain: {type: [string, 'null'], description: The first that it named.}
                        connected: {$ref: '#/components/schemas/Time'}
                        lastHeard: {$ref: '#/components/schemas/Time', description: When it last sent data.}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: 'The admin token, or one from /api/v1/tokens.'}
    session:
      type: apiKey
      in: cookie
      name: catamount-ID
      description: >-
        Set by POST /session, under a name that is each server's own. With it, all but GET and HEAD need the header
        Catamount-CSRF, holding the session's csrfToken.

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
    State:
      type: object
      required: [version, started, ready, problems, pushingBack, trees, refusedByReason, networkTimeError,
                 recentRefusals, analyzers, openPeriods, connections, disk, store, cluster, outages]
      properties:
        version: {type: string}
        started: {$ref: '#/components/schemas/Time'}
        ready: {type: boolean}
        problems: {type: array, items: {type: string}}
        pushingBack: {type: boolean, description: Whether clients are not being read at this moment.}
        trees:
          description: Since the data directory was made, or in a cluster the topic. The first is the sum of the others.
          type: object
          required: [received, counted, duplicates, refused, pending]
          properties:
            received: {$ref: '#/components/schemas/Count'}
            counted: {$ref: '#/components/schemas/Count'}
            duplicates: {$ref: '#/components/schemas/Count'}
            refused: {$ref: '#/components/schemas/Count'}
            pending: {$ref: '#/components/schemas/Count'}
        refusedByReason: {$ref: '#/components/schemas/RefusedByReason'}
        networkTimeError: {$ref: '#/components/schemas/Count', description: Trees refused as tooOld or tooEarly.}
        recentRefusals:
          type: array
          items:
            type: object
            required: [reason, domain, host, count, last, example]
            properties:
              reason: {$ref: '#/components/schemas/RefusalReason'}
              domain: {type: string}
              host: {type: string}
              count: {$ref: '#/components/schemas/Count'}
              last: {$ref: '#/components/schemas/Time'}
              example: {type: string}
        analyzers:
          type: array
          items:
            type: object
            required: [name, plugin, lagTrees, setAsideTrees, problem]
            properties:
              name: {type: string}
              plugin: {type: boolean}
              lagTrees: {$ref: '#/components/schemas/Count'}
              setAsideTrees: {$ref: '#/components/schemas/Count'}
              problem: {type: [string, 'null'], description: Why it is not moving.}
        plugins:
          type: array
          description: What came of each jar in the plug-ins' folder.
          items:
            type: object
            required: [jar, analyzers, senders, problem]
            properties:
              jar: {type: string}
              analyzers: {type: array, items: {type: string}}
              senders: {type: array, items: {type: string}, description: Its types of sender.}
              problem: {type: [string, 'null'], description: Why it was left out.}
        openPeriods: {type: array, items: {$ref: '#/components/schemas/Time'}}
        connections:
          type: object
          required: [port, open, turnedAway]
          properties:
            port: {type: integer, description: Where clients connect.}
            open: {$ref: '#/components/schemas/Count'}
            turnedAway: {$ref: '#/components/schemas/Count'}
        disk:
          type: object
          required: [traceBytes, reportBytes, capBytes, failedWrites, tracesExpiredBefore]
          properties:
            traceBytes: {$ref: '#/components/schemas/Count'}
            reportBytes: {$ref: '#/components/schemas/Count'}
            capBytes: {$ref: '#/components/schemas/Count', description: 'The cap in force: disk-cap, or the room on the disk if that is less.'}
            failedWrites: {$ref: '#/components/schemas/Count'}
            tracesExpiredBefore: {$ref: '#/components/schemas/TimeOrNull'}
        store:
          type: object
          required: [mode, problem, warnings]
          properties:
            mode: {enum: [file, db, redis]}
            problem: {type: [string, 'null'], description: Why it cannot be reached or written.}
            warnings: {type: array, items: {type: string}, description: What is risky about its setup.}
        cluster:
          description: Null for a server that is in none. Otherwise trees, analyzers and problems are those of all servers.
          type: [object, 'null']
          required: [node, partitions, servers]
          properties:
            node: {type: integer, description: The server that answers.}
            partitions: {type: integer}
            servers:
              type: array
              items:
                type: object
                required: [node, url, state, leader, partitions, connections]
                properties:
                  node: {type: integer}
                  url: {type: string}
                  state: {enum: [up, draining, unreachable]}
                  leader: {type: boolean, description: Whether it judges the alerts.}
                  partitions: {type: array, items: {type: integer}}
                  connections: {$ref: '#/components/schemas/Count'}
        outages:
          type: array
          items:
            type: object
            required: [kind, from, to]
            properties:
              kind: {enum: [uncleanStop, stopped, disk, kafka, kafkaGap, lostLog, clock, connectionLimit, otlp, clientGone]}
              from: {$ref: '#/components/schemas/Time'}
              to: {$ref: '#/components/schemas/Time'}
