# Put an ingress with TLS in front of the Service.
apiVersion: apps/v1
kind: Deployment
metadata: { name: privity-api }
spec:
  replicas: 3
  selector: { matchLabels: { app: privity-api } }
  template:
    metadata: { labels: { app: privity-api } }
    spec:
      containers:
        - name: privity
          image: privity
          args: [serve, --host, 0.0.0.0, --port, "8420"]
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 2Gi }
---
apiVersion: v1
kind: Service
metadata: { name: privity-api }
spec:
  selector: { app: privity-api }
  ports: [{ name: http, port: 8420, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: privity-api }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app: privity-api } }
