# One machine, with Kafka, Elasticsearch and a Milvus server. The three have no authentication, so only the
# API is published. It needs your identity provider:
#   PRIVITY_OIDC_ISSUER=... PRIVITY_OIDC_AUDIENCE=... PRIVITY_OIDC_USER_CLAIM=email PRIVITY_OIDC_TENANT=default \
#     docker compose -f infra/deploy/compose.yaml up --build
name: privity

x-privity: &privity
  image: privity
  build: { context: ../.., dockerfile: infra/deploy/Dockerfile }
  restart: unless-stopped
  # Or Docker would leave the parser's children unreaped.
  init: true
  environment:
    PRIVITY_KAFKA: kafka:9092
    PRIVITY_ELASTICSEARCH: http://elasticsearch:9200
    PRIVITY_MILVUS: http://milvus:19530
    PRIVITY_BLOBS: /var/lib/privity/blobs
    PRIVITY_OIDC_ISSUER: ${PRIVITY_OIDC_ISSUER:?Set it to your identity provider}
    PRIVITY_OIDC_AUDIENCE: ${PRIVITY_OIDC_AUDIENCE:?Set it to the audience of its tokens}
    PRIVITY_OIDC_USER_CLAIM: ${PRIVITY_OIDC_USER_CLAIM:?Set it to the claim that names users, such as email}
    PRIVITY_OIDC_TENANT_CLAIM: ${PRIVITY_OIDC_TENANT_CLAIM:-}
    PRIVITY_OIDC_TENANT: ${PRIVITY_OIDC_TENANT:-}
    PRIVITY_OIDC_CLIENT_ID: ${PRIVITY_OIDC_CLIENT_ID:-}
  volumes: ["blobs:/var/lib/privity/blobs"]
  depends_on:
    kafka: { condition: service_healthy }
    elasticsearch: { condition: service_healthy }
    milvus: { condition: service_healthy }

x-patience: &patience { interval: 5s, timeout: 10s, retries: 60 }

services:
  api:
    <<: *privity
    ports: ["127.0.0.1:8420:8420"]
  chunker:
    <<: *privity
    command: [worker, chunker, --host, 0.0.0.0, --port, "8420"]
  embedder:
    <<: *privity
    command: [worker, embedder, --host, 0.0.0.0, --port, "8420"]
  access:
    <<: *privity
    command: [worker, access, --host, 0.0.0.0, --port, "8420"]
  indexer:
    <<: *privity
    command: [worker, indexer, --host, 0.0.0.0, --port, "8420"]

  kafka:
    image: apache/kafka:4.0.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_RETENTION_MINUTES: 5256000
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # With no replica, only the disk keeps an acknowledged revocation through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *patience
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
  elasticsearch:
    image: elasticsearch:9.1.4
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      action.auto_create_index: "-privity.*,+*"
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      <<: *patience
      test: [CMD, curl, --fail, --silent, "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
  milvus:
    image: milvusdb/milvus:v2.5.17
    restart: unless-stopped
    command: [milvus, run, standalone]
    environment:
      ETCD_USE_EMBED: "true"
      ETCD_DATA_DIR: /var/lib/milvus/etcd
      COMMON_STORAGETYPE: local
    # DiskANN reads through asynchronous I/O, which the default profile forbids.
    security_opt: ["seccomp:unconfined"]
    volumes: ["milvus:/var/lib/milvus"]
    healthcheck:
      <<: *patience
      test: [CMD, curl, --fail, --silent, "http://localhost:9091/healthz"]

volumes: { blobs: {}, kafka: {}, elasticsearch: {}, milvus: {} }
