replicaCount: 1

# The text of the page.
message: Hello from Helm

image:
  repository: nginx
  # By default, the chart's appVersion.
  tag: ""

service:
  type: ClusterIP
  port: 80

resources: {}
nodeSelector: {}
