# Needs KEDA and Prometheus. Stages scale on their lag, up to the number of partitions, and the models on load.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: privity-chunker }
spec:
  scaleTargetRef: { name: privity-chunker }
  minReplicaCount: 1
  maxReplicaCount: 48
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: max(privity_lag_events{lane="chunker"})
        threshold: "200"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: privity-embedder }
spec:
  scaleTargetRef: { name: privity-embedder }
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: max(privity_lag_events{lane="embedder"})
        threshold: "2000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: privity-indexer }
spec:
  scaleTargetRef: { name: privity-indexer }
  minReplicaCount: 2
  maxReplicaCount: 24
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: max(privity_lag_events{lane=~"indexer.*"})
        threshold: "2000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: privity-models }
spec:
  scaleTargetRef: { name: privity-models }
  minReplicaCount: 2
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: sum(avg_over_time(privity_reranks_in_flight[1m]))
        threshold: "2"
