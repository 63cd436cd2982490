containerRuntimeEndpoint: "unix:///var/run/containerd/containerd.sock"
