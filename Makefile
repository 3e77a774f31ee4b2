SHELL := bash
.SHELLFLAGS := -euo pipefail -c
export CGO_ENABLED := 0

.PHONY: generate
generate: ## Write deep-copy code, CRDs and RBAC from the Go types and markers
	gen=$$(hack/tool controller-gen)/bin/controller-gen; \
	$$gen object crd:allowDangerousTypes=true paths=./api/... output:crd:artifacts:config=config/crd/bases; \
	$$gen rbac:roleName=manager-role $(addprefix paths=./,$(addsuffix /...,$(wildcard internal cmd))) output:rbac:artifacts:config=config/rbac
