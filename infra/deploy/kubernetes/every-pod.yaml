# What all the Deployments share. Kustomize lays it over each.
apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    metadata:
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8420" }
    spec:
      # A Service called privity-api would otherwise set PRIVITY_API_*, which are not settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: privity
          envFrom: [{ configMapRef: { name: privity } }, { secretRef: { name: privity } }]
          ports: [{ name: http, containerPort: 8420 }]
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts: [{ name: home, mountPath: /var/lib/privity }]
          # A start may have to fetch a view, or wait for a rebuild.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 5, failureThreshold: 17280 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 5, timeoutSeconds: 5 }
      volumes: [{ name: home, emptyDir: {} }]
