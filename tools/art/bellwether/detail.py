"""Simpler meshes, for what is far from the camera."""

import meshoptimizer
import numpy as np

from .shapes import Mesh

# What is flat is simplified as if its red were a relief, this many tolerances high. That keeps its paths and shadows.
RELIEF = 8
FLAT = {"turf", "bricks", "plaster", "shingles"}


def simplified(mesh: Mesh) -> Mesh:
    """It keeps some of the points, with their light. What is smaller than its tolerance goes altogether."""
    points = mesh.points
    if mesh.material in FLAT:
        points = points + mesh.normals() * mesh.colors[:, :1] * RELIEF * mesh.tolerance
    indices = mesh.faces.astype(np.uint32).ravel()
    kept = np.zeros_like(indices)
    # A border that stays as it is leaves no crack beside a finer neighbour.
    options = meshoptimizer.SIMPLIFY_ERROR_ABSOLUTE | (meshoptimizer.SIMPLIFY_LOCK_BORDER if mesh.has_neighbours else meshoptimizer.SIMPLIFY_PRUNE)
    count = meshoptimizer.simplify(kept, indices, points.astype(np.float32), target_index_count=0, target_error=mesh.tolerance, options=options)
    return mesh.but(faces=kept[:count].reshape(-1, 3).astype(int)).only(slice(None))
