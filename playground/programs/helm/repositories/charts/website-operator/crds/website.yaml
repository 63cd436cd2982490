apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.playground.test
spec:
  group: playground.test
  scope: Namespaced
  names:
    kind: Website
    plural: websites
    shortNames: [site]
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Replicas, type: integer, jsonPath: .spec.replicas}
        - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: A web server, for which the operator keeps a Deployment and a Service.
          type: object
          properties:
            spec:
              type: object
              default: {}
              properties:
                replicas: {description: How many pods serve it., type: integer, minimum: 0, maximum: 10, default: 1}
                image: {description: The web server's image., type: string, pattern: "^[-\\w./:@]+$", default: nginx}
            status:
              type: object
              properties:
                readyReplicas: {description: How many of its pods are ready., type: integer}
