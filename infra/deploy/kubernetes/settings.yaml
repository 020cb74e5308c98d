# The secret `privity` holds PRIVITY_KAFKA_USERNAME, PRIVITY_KAFKA_PASSWORD, PRIVITY_ELASTICSEARCH_KEY,
# PRIVITY_MILVUS_TOKEN, PRIVITY_MODELS_KEY, PRIVITY_SIGNING_SECRET and the blob store's AWS_* credentials.
apiVersion: v1
kind: ConfigMap
metadata: { name: privity }
data:
  PRIVITY_KAFKA: kafka.example.com:9093
  PRIVITY_KAFKA_PROTOCOL: SASL_SSL
  PRIVITY_KAFKA_MECHANISM: SCRAM-SHA-512
  # For Avro in a registry's framing. The secret then holds PRIVITY_SCHEMA_REGISTRY_USERNAME and _PASSWORD too.
  # PRIVITY_SCHEMA_REGISTRY: https://registry.example.com
  PRIVITY_ELASTICSEARCH: https://elasticsearch.example.com:9200
  PRIVITY_MILVUS: https://milvus.example.com:19530
  PRIVITY_BLOBS: s3://example-privity/blobs
  PRIVITY_PARTITIONS: "48"
  PRIVITY_REPLICATION: "3"
  PRIVITY_SHARDS: "12"
  PRIVITY_MODELS_URL: http://privity-models:8420
  PRIVITY_RERANK_DEPTH: "50"
  PRIVITY_OIDC_ISSUER: https://login.example.com
  PRIVITY_OIDC_AUDIENCE: privity
  # The API does not start until you have chosen the claim by which your permissions name users, and either one
  # tenant for everyone or PRIVITY_OIDC_TENANT_CLAIM.
  # PRIVITY_OIDC_USER_CLAIM: email
  # PRIVITY_OIDC_TENANT: default
  PRIVITY_OIDC_CLIENT_ID: privity-page
