# Addresses inside the cluster's network namespace. manifests/dns.yaml repeats two of them.
# shellcheck shell=bash disable=SC2034
node_name=cleanroom
node_ip=10.244.0.1
pod_cidr=10.244.0.0/22
service_cidr=10.96.0.0/16
api_service_ip=10.96.0.1
dns_ip=10.96.0.10
# From a documentation range: neither private nor anyone's, so it can stand in for the internet.
internet_ip=203.0.113.10
