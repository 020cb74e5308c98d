# Edit settings.yaml and the images, create the secret `privity`, then: kubectl apply -k infra/deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: privity
resources: [settings.yaml, api.yaml, models.yaml, chunker.yaml, embedder.yaml, access.yaml, indexer.yaml, scaling.yaml]
patches:
  - path: every-pod.yaml
    target: { kind: Deployment }
images:
  - { name: privity, newName: registry.example.com/privity, newTag: 0.1.0 }
  - { name: privity-cuda, newName: registry.example.com/privity, newTag: 0.1.0-cuda }
