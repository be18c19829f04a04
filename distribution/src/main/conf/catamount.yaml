# Catamount's settings. Start the server with: bin/cat-server --config conf/catamount.yaml
#
# Each line shows a default, or with "e.g." above it an example. A flag such as --http-port, or a variable such as
# CAT_HTTP_PORT, wins over this file. docs/reference/settings.md has every setting, and bin/cat-server --help lists them.

## Where it listens. Use 0.0.0.0 to take traffic from other machines, and keep the clients' port on a private network.
#host: 127.0.0.1
#port: 2280
#http-port: 8080

## Where people reach the console, for the links in alerts. E.g.:
#public-url: https://monitor.example.com

## What it keeps. Keep the cap below what the disk can hold.
#data-dir: data
#disk-cap: 20GB
#trace-retention: 7d
#minute-retention: 14d
#report-retention: 90d

## The share of trees that clients send whole. Counts stay exact at any share.
#sample: 1.0

## Names to report as one, and when a call is slow. E.g.:
#name-patterns: ["URL=/user/{login}/cart", "URL=/static/*"]
#slow-calls: {sql: 200ms, batch/sql: 5s}

## TLS for the console, the API, OTLP and Catamount's own clients. E.g.:
#https-port: 8443
#tls-cert: /etc/catamount/cert.pem
#tls-key: /etc/catamount/key.pem

## Reports, rules and users in a database: see docs/operate/stores.md. A password is better given in CAT_STORE_URL. E.g.:
#store-mode: db
#store-url: jdbc:postgresql://db.example.com/catamount?user=catamount

## Several servers as one: see docs/operate/cluster.md. Each needs a number of its own. E.g.:
#kafka: [kafka-1:9092, kafka-2:9092]
# Give every server the same secret-key, of 32 or more random characters, as CAT_SECRET_KEY or by secret-key-file.
#server-node: 1
