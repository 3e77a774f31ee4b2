apiVersion: v1
kind: Service
metadata:
  name: cleanroom-gateway
  namespace: cleanroom-system
spec:
  # A kubelet restart marks pods unready for a moment, which must not cut runners off.
  publishNotReadyAddresses: true
  selector:
    evals.cleanroom.dev/gateway: "true"
  ports:
    - name: gateway
      port: 8443
      targetPort: gateway
