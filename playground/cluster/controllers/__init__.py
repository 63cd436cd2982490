"""The controllers of kube-controller-manager."""

from playground.cluster.manager import Controller

CONTROLLERS: tuple[type[Controller], ...] = ()
