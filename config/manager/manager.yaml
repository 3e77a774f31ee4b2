apiVersion: apps/v1
kind: Deployment
metadata:
  name: cleanroom-manager
  namespace: cleanroom-system
spec:
  # The file store allows one writer.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: cleanroom
      control-plane: controller-manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cleanroom
        control-plane: controller-manager
        evals.cleanroom.dev/gateway: "true"
    spec:
      serviceAccountName: cleanroom-manager
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: cleanroom-manager
          command: [/manager]
          args:
            - --leader-elect
          env:
            - name: STORE
              value: file:///var/lib/cleanroom
            - name: GOMEMLIMIT
              value: 800MiB
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: RUNNER_IMAGE
              value: cleanroom-runner
          ports:
            - {name: gateway, containerPort: 8443}
            - {name: canary, containerPort: 8444}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 1
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 15
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            # No CPU limit: a throttled gateway would slow every trial.
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: store, mountPath: /var/lib/cleanroom}
      volumes:
        - name: store
          persistentVolumeClaim:
            claimName: cleanroom-store
