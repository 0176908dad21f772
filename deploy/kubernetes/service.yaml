# It balances connections, not calls: each client stays with one replica until it reconnects.
apiVersion: v1
kind: Service
metadata:
  name: mcpi
spec:
  ports:
    - {name: grpc, port: 31415, targetPort: grpc, appProtocol: kubernetes.io/h2c}
