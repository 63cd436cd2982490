"""What a controller is, and the work queue and timers that run controllers, the scheduler and the kubelet."""
