apiVersion: apps/v1
kind: Deployment
metadata: { name: privity-indexer }
spec:
  selector: { matchLabels: { app: privity-indexer } }
  template:
    metadata: { labels: { app: privity-indexer } }
    spec:
      containers:
        - name: privity
          image: privity
          args: [worker, indexer, --host, 0.0.0.0, --port, "8420"]
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 2Gi }
