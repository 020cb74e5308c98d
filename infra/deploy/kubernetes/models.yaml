apiVersion: apps/v1
kind: Deployment
metadata: { name: privity-models }
spec:
  selector: { matchLabels: { app: privity-models } }
  template:
    metadata: { labels: { app: privity-models } }
    spec:
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      containers:
        - name: privity
          image: privity-cuda
          args: [models, --host, 0.0.0.0, --port, "8420"]
          env: [{ name: PRIVITY_DEVICE, value: cuda }]
          resources:
            requests: { cpu: "2", memory: 6Gi }
            limits: { memory: 6Gi, nvidia.com/gpu: 1 }
---
apiVersion: v1
kind: Service
metadata: { name: privity-models }
spec:
  selector: { app: privity-models }
  ports: [{ name: http, port: 8420, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: privity-models }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app: privity-models } }
