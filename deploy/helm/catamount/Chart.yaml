apiVersion: v2
name: catamount
description: The Catamount application monitor, as one server or as a cluster
type: application
version: 0.2.0
appVersion: "0.2.0"
# A cluster's servers are numbered by the label apps.kubernetes.io/pod-index.
kubeVersion: ">=1.28.0-0"
