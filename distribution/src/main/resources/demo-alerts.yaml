rules:
  - name: Checkouts are failing
    description: Customers cannot pay.
    source: transaction
    domain: storefront
    where: {type: URL, name: POST /checkout}
    recoverMinutes: 3
    conditions:
      - {severity: critical, measure: failureRate, atLeast: 0.1, minutes: 3, minCount: 5}
  - name: Bad deploy
    source: deploy
    per: [version]
    conditions:
      - {measure: count, atLeast: 1, minutes: 2}

slos:
  - {name: Product pages are quick, domain: storefront, type: URL, transaction: "GET /product/{id}", percent: 99, slowMs: 100, days: 7}
  - {name: Payments succeed, domain: payment, percent: 99, days: 7}
