apiVersion: apps/v1
kind: Deployment
metadata: { name: privity-embedder }
spec:
  selector: { matchLabels: { app: privity-embedder } }
  template:
    metadata: { labels: { app: privity-embedder } }
    spec:
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      containers:
        - name: privity
          image: privity-cuda
          args: [worker, embedder, --host, 0.0.0.0, --port, "8420"]
          env: [{ name: PRIVITY_DEVICE, value: cuda }]
          resources:
            requests: { cpu: "2", memory: 6Gi }
            limits: { memory: 6Gi, nvidia.com/gpu: 1 }
