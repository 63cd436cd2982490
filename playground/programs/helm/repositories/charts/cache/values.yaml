image:
  repository: redis
  # By default, the chart's appVersion.
  tag: ""

resources: {}
