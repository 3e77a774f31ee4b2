apiVersion: v1
kind: Namespace
metadata:
  name: cleanroom-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
