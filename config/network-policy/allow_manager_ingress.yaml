# The canary port must stay open here even under a default-deny policy: a runner takes its
# silence as proof that the trial's own policy is enforced.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cleanroom-gateway
  namespace: cleanroom-system
spec:
  podSelector:
    matchLabels:
      evals.cleanroom.dev/gateway: "true"
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {protocol: TCP, port: 8443}
        - {protocol: TCP, port: 8444}
        - {protocol: TCP, port: 8081}
