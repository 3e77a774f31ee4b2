apiVersion: v1
kind: Service
metadata:
  name: cleanroom-gateway
  namespace: cleanroom-system
spec:
  selector:
    evals.cleanroom.dev/gateway: "true"
  ports:
    - name: gateway
      port: 8443
      targetPort: gateway
