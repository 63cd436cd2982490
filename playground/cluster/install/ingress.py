"""The add-ons that only some clusters have."""

from typing import cast

from playground.cluster.control_loop.manager import Manager
from playground.cluster.controllers.custom_resource_definition import DefinitionController
from playground.cluster.controllers.ingress.load_balancers import LoadBalancerController
from playground.cluster.network.proxies import BUNDLE


def install_ingress(manager: Manager) -> None:
    """Gateway API's definitions, the controller for Ingresses and Gateways, and its two classes."""
    cast(DefinitionController, manager.controllers[DefinitionController.name]).install_bundle(BUNDLE)


def install_load_balancers(manager: Manager) -> None:
    cast(LoadBalancerController, manager.controllers[LoadBalancerController.name]).install()
