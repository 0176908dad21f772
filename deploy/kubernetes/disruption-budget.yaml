# A job that is handed over needs another replica to go to.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mcpi
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mcpi}
