# Any image with sh and kubectl.
image: bitnami/kubectl:1.34

# How many seconds pass between two rounds of reconciling.
interval: 5
