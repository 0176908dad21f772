apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcpi
spec:
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1} # A surge would need a spare GPU.
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "31416"
    spec:
      enableServiceLinks: false # The Service would inject MCPI_ variables of its own.
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 20 # The pause below, --drain-time and 2 s more must fit.
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mcpi
          image: mcpi
          args: [--device, gpu, --log-format, json, --token-file, /etc/mcpi/tokens]
          ports:
            - {name: grpc, containerPort: 31415}
            - {name: metrics, containerPort: 31416}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {nvidia.com/gpu: 1, memory: 4Gi}
          # SIGTERM closes admission at once, and the Service takes a moment to stop routing here.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          # A card with no native code in the image compiles its kernels at the start.
          startupProbe:
            grpc: {port: 31415}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            grpc: {port: 31415}
            periodSeconds: 2
          livenessProbe:
            grpc: {port: 31415}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tokens, mountPath: /etc/mcpi, readOnly: true}
      volumes:
        - name: tokens
          secret: {secretName: mcpi-tokens, defaultMode: 288} # 0440
