# The permission log has one partition, so the second replica stands by.
apiVersion: apps/v1
kind: Deployment
metadata: { name: privity-access }
spec:
  replicas: 2
  selector: { matchLabels: { app: privity-access } }
  template:
    metadata: { labels: { app: privity-access } }
    spec:
      containers:
        - name: privity
          image: privity
          args: [worker, access, --host, 0.0.0.0, --port, "8420"]
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
