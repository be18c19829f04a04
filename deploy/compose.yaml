# A cluster of three on one machine, for trying out. In the unpacked tarball:
#   export PASSWORD=$(openssl rand -hex 16)    # 32 characters or more; keep it for the next start
#   docker compose --file deploy/compose.yaml up
# The consoles are at 127.0.0.1:8081 to 8083, and clients send to 127.0.0.1:2281 to 2283.
name: catamount

x-settings: &settings
  CAT_STORE_MODE: db
  CAT_STORE_URL: jdbc:postgresql://postgres/catamount?user=catamount&password=${PASSWORD:?set PASSWORD}
  CAT_KAFKA: kafka:9092
  CAT_S3_URL: http://s3:8333/traces
  CAT_S3_ACCESS_KEY: catamount
  CAT_S3_SECRET_KEY: ${PASSWORD}
  CAT_ADMIN_TOKEN: ${PASSWORD}
  CAT_SECRET_KEY: ${PASSWORD}
  CAT_PUBLIC_URL: http://127.0.0.1:8081

x-server: &server
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 2m
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    bucket: {condition: service_completed_successfully}

services:
  server1:
    <<: *server
    environment: {<<: *settings, CAT_SERVER_NODE: "1", CAT_PEER_HOST: server1, CAT_ADVERTISE: "127.0.0.1:2281"}
    ports: ["127.0.0.1:2281:2280", "127.0.0.1:8081:8080"]
  server2:
    <<: *server
    environment: {<<: *settings, CAT_SERVER_NODE: "2", CAT_PEER_HOST: server2, CAT_ADVERTISE: "127.0.0.1:2282"}
    ports: ["127.0.0.1:2282:2280", "127.0.0.1:8082:8080"]
  server3:
    <<: *server
    environment: {<<: *settings, CAT_SERVER_NODE: "3", CAT_PEER_HOST: server3, CAT_ADVERTISE: "127.0.0.1:2283"}
    ports: ["127.0.0.1:2283:2280", "127.0.0.1:8083:8080"]

  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "127.0.0.1:9092", --list]
      interval: 10s
      timeout: 30s
      retries: 12

  postgres:
    image: postgres:17
    environment: {POSTGRES_USER: catamount, POSTGRES_PASSWORD: "${PASSWORD}"}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, catamount]
      interval: 2s
      retries: 30

  s3:
    image: chrislusf/seaweedfs:4.18
    command: [server, -s3, -ip=s3, -master.volumeSizeLimitMB=1024]
    environment: {AWS_ACCESS_KEY_ID: catamount, AWS_SECRET_ACCESS_KEY: "${PASSWORD}"}
    volumes: ["s3:/data"]

  # To SeaweedFS's filer, a bucket is a folder. It answers 409 if that is there already.
  bucket:
    image: curlimages/curl:8.16.0
    command: [--silent, --show-error, --retry, "60", --retry-delay, "1", --retry-all-errors, --request, POST, "http://s3:8888/buckets/traces/"]
    depends_on: [s3]

volumes: {kafka: {}, postgres: {}, s3: {}}
