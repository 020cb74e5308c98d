# One parse may take 4 GiB.
apiVersion: apps/v1
kind: Deployment
metadata: { name: privity-chunker }
spec:
  selector: { matchLabels: { app: privity-chunker } }
  template:
    metadata: { labels: { app: privity-chunker } }
    spec:
      containers:
        - name: privity
          image: privity
          args: [worker, chunker, --host, 0.0.0.0, --port, "8420"]
          resources:
            requests: { cpu: "1", memory: 6Gi }
            limits: { memory: 6Gi }
