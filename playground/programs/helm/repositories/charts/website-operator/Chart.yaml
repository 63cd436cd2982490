apiVersion: v2
name: website-operator
description: Runs a Deployment and a Service for each Website
version: 0.1.0
appVersion: "0.1"
keywords: [operator, crd]
