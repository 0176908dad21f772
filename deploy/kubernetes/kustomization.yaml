# It needs a secret of tokens; docs/deployment.md has the commands.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, disruption-budget.yaml]
labels:
  - pairs: {app.kubernetes.io/name: mcpi}
    includeSelectors: true
images:
  - {name: mcpi, newName: mcpi, newTag: 0.3.0} # Set newName to where you pushed the image.
replicas:
  - {name: mcpi, count: 2}
