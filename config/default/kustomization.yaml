# No namePrefix: the names below are the ones that the manager and the docs use.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cleanroom-system
labels:
  - pairs: {app.kubernetes.io/name: cleanroom}
resources:
  - ../crd
  - ../rbac
  - ../manager
  - ../network-policy
