# What all reports share. Each one's route is made from report-template.yaml, and its fields are in figures.yaml.
paths:
  /api/v1/domains:
    get:
      operationId: domains
      summary: The applications that have reports
      responses:
        '200':
          description: Sorted by name.
          content:
            application/json:
              schema:
                type: object
                required: [domains, recordsBegin]
                properties:
                  domains: {$ref: '#/components/schemas/Names'}
                  recordsBegin: {$ref: '#/components/schemas/Time', description: 'The oldest stored report, or the server''s start.'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/reports:
    get:
      operationId: reports
      summary: The reports that this server keeps
      responses:
        '200':
          description: Sorted by name.
          content:
            application/json:
              schema:
                type: object
                required: [reports]
                properties:
                  reports:
                    type: array
                    items:
                      type: object
                      required: [name, dimensions, acrossDomains, plugin]
                      properties:
                        name: {type: string}
                        dimensions: {type: array, items: {type: string}}
                        acrossDomains: {type: boolean, description: Whether it answers without a domain.}
                        plugin: {type: boolean}
        default: {$ref: '#/components/responses/Problem'}

components:
  parameters:
    from:
      name: from
      in: query
      description: Epoch milliseconds, or ISO-8601 with a zone. The range is widened to whole minutes.
      schema: {type: string}
      example: 2026-03-10T10:00Z
    to:
      name: to
      in: query
      description: Like from, and left out of the range. By default the end of this minute.
      schema: {type: string}
      example: 2026-03-10T11:00Z
    period:
      name: period
      in: query
      description: In place of from and to, the period that holds date. Weeks start on Monday.
      schema: {enum: [hour, day, week, month]}
    date:
      name: date
      in: query
      description: With period, a month, day or hour in zone, or a time as for from. By default now.
      schema: {type: string}
      example: '2026-03-10'
    zone:
      name: zone
      in: query
      description: The calendar of period, date, step and compare. A zone's name or an offset.
      schema: {type: string, default: UTC}
      example: Asia/Shanghai
    compare:
      name: compare
      in: query
      description: The earlier range is the one before, or the same a day, week or month earlier.
      schema: {enum: [previous, day, week, month]}
    compareFrom:
      name: compareFrom
      in: query
      description: With compareTo, in place of compare.
      schema: {type: string}
      example: 2026-03-10T09:00Z
    compareTo:
      name: compareTo
      in: query
      description: With compareFrom, in place of compare.
      schema: {type: string}
      example: 2026-03-10T10:00Z
    by:
      name: by
      in: query
      description: A row for each combination of these dimensions, with commas between. Each report has a default.
      schema: {type: string}
      example: host
    step:
      name: step
      in: query
      description: Adds a series of at most 2,500 points.
      schema: {enum: [minute, hour, day, week, month]}
    series:
      name: series
      in: query
      description: With step, rows puts a series in each row too.
      schema: {enum: [total, rows], default: total}
    trend:
      name: trend
      in: query
      description: With step, puts these fields of the series in each row, as arrays. Commas go between.
      schema: {type: string}
    detail:
      name: detail
      in: query
      description: Adds the bulky fields, such as distribution.
      schema: {type: boolean, default: false}
    limit:
      name: limit
      in: query
      description: At most so many rows. The total still covers all.
      schema: {type: integer, minimum: 0}
      example: 10
    format:
      name: format
      in: query
      description: Without it, the Accept header decides.
      schema: {enum: [json, csv]}

  headers:
    Completeness:
      description: Where the body is not the API's own JSON, "exact", or "inexact:" or "incomplete:" and the reasons.
      schema: {type: string}

  schemas:
    Names:
      type: array
      items: {type: object, required: [name], properties: {name: {type: string}}}
    Dimension: {type: [string, 'null'], description: Null where the row sums over this dimension.}
    Covered:
      description: The range that an answer really covers.
      type: object
      required: [from, to, completeness]
      properties:
        from: {$ref: '#/components/schemas/Time'}
        to: {$ref: '#/components/schemas/Time'}
        completeness: {$ref: '#/components/schemas/Completeness'}
    Marks:
      type: object
      properties:
        overflow: {const: true, description: It holds the calls of keys that were folded at a cap.}
        lowerBound: {const: true, description: Some of its calls may be in an overflow row.}
