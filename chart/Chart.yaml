apiVersion: v2
name: managed-k8s-objects
description: Applies the Kubernetes objects that are given in its values.
# Terraform's state holds this, so a change would show in every user's plan.
version: 1.0.0
