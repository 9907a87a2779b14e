"""The guided lessons, by the name under which a link refers to them."""

from cfui.features.guides import factors, neighbors

GUIDES = neighbors.GUIDES | factors.GUIDES
