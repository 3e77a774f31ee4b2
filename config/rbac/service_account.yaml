apiVersion: v1
kind: ServiceAccount
metadata:
  name: cleanroom-manager
  namespace: cleanroom-system
