apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - allow_manager_ingress.yaml
