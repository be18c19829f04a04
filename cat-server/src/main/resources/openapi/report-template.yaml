# Copied for each report, with its name put in. The server adds the domain, the dimensions as parameters, and the
# dimensions as fields of a row.
paths:
  /api/v1/reports/REPORT:
    get:
      operationId: report-REPORT
      summary: The REPORT report
      description: By default of the last hour. Any dimension can also be given as where.NAME, which may be empty.
      parameters:
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/date'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/compareFrom'
        - $ref: '#/components/parameters/compareTo'
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/step'
        - $ref: '#/components/parameters/series'
        - $ref: '#/components/parameters/trend'
        - $ref: '#/components/parameters/detail'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Rows with the busiest first, and their total.
          headers:
            Catamount-Completeness: {$ref: '#/components/headers/Completeness'}
            Catamount-Earlier-Completeness: {$ref: '#/components/headers/Completeness'}
            Catamount-Row-Count: {description: The rowCount of a CSV., schema: {type: integer}}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/REPORT.Report'}
            text/csv:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}

components:
  schemas:
    REPORT.Report:
      $ref: '#/components/schemas/REPORT.Totals'
      required: [by, rowCount, rows]
      properties:
        domain: {type: string, description: Left out when the answer is for all.}
        earlier: {$ref: '#/components/schemas/REPORT.Totals'}
        by: {type: array, items: {type: string}, description: The dimensions that tell the rows apart.}
        rowCount: {$ref: '#/components/schemas/Count', description: Before limit.}
        rows: {type: array, items: {$ref: '#/components/schemas/REPORT.Row'}}
    REPORT.Totals:
      $ref: '#/components/schemas/Covered'
      required: [total]
      properties:
        total: {$ref: '#/components/schemas/REPORT.Figures'}
        series: {$ref: '#/components/schemas/REPORT.Series'}
    REPORT.Row:
      $ref: '#/components/schemas/REPORT.RowFigures'
      properties:
        earlier: {$ref: '#/components/schemas/REPORT.RowFigures'}
    REPORT.RowFigures:
      allOf:
        - $ref: '#/components/schemas/REPORT.Figures'
        - $ref: '#/components/schemas/Marks'
      properties:
        trend: {type: object, additionalProperties: {type: array}, description: A value for each point of the total's series.}
        series: {$ref: '#/components/schemas/REPORT.Series'}
    REPORT.Series:
      type: array
      items:
        allOf:
          - $ref: '#/components/schemas/REPORT.Figures'
          - $ref: '#/components/schemas/Marks'
        required: [time]
        properties:
          time: {$ref: '#/components/schemas/Time', description: The start of the step.}
