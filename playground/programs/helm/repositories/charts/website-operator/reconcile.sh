# The whole operator: read what is wanted, make it so, report what is, and begin again.
while true; do
  sites=$(kubectl get websites -A -o jsonpath='{range .items[*]}{.metadata.namespace},{.metadata.name},{.metadata.uid},{.spec.replicas},{.spec.image},{.status.readyReplicas} {end}')
  for site in $sites; do
    echo "$site" | tr , ' ' > /tmp/site
    read -r namespace name uid replicas image reported < /tmp/site
    # With an owner, the garbage collector deletes both objects when the Website goes.
    metadata="{name: '$name', ownerReferences: [{apiVersion: playground.test/v1, kind: Website, name: '$name', uid: '$uid', controller: true}]}"
    kubectl apply -n "$namespace" -f - > /tmp/applied <<END
apiVersion: apps/v1
kind: Deployment
metadata: $metadata
spec:
  replicas: $replicas
  selector: {matchLabels: {website: '$name'}}
  template:
    metadata: {labels: {website: '$name'}}
    spec: {containers: [{name: web, image: '$image'}]}
---
apiVersion: v1
kind: Service
metadata: $metadata
spec: {selector: {website: '$name'}, ports: [{port: 80}]}
END
    grep -v unchanged /tmp/applied
    ready=$(kubectl get deployment "$name" -n "$namespace" -o jsonpath='{.status.readyReplicas}')
    if [ "${ready:-0}" != "$reported" ]; then
      kubectl patch website "$name" -n "$namespace" --subresource status --type merge -p "{\"status\": {\"readyReplicas\": ${ready:-0}}}"
    fi
  done
  sleep "$INTERVAL"
done
