apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cleanroom-store
  namespace: cleanroom-system
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
