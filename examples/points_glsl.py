"""Prints eight 4D points of pixel (12, 7), from a GLSL compute shader. It needs ModernGL, and no window."""

import sys
from pathlib import Path

import moderngl  # type: ignore[import-untyped, import-not-found, unused-ignore]
import numpy as np

HEADER = (Path(__file__).resolve().parents[1] / "include/evenray/sampler.h").read_text()
SHADER = """
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Output { evr_float4 points[]; };
void main() {
    const uint index = gl_GlobalInvocationID.x;
    points[index] = evr_sample_4d(evr_sampler_make(12U, 7U, 0U, index, 0U), 0U);
}
"""

points = np.empty((8, 4), np.float32)
context = moderngl.create_context(430, standalone=True, backend="egl")
buffer = context.buffer(reserve=points.nbytes)
buffer.bind_to_storage_buffer(0)
context.compute_shader("#version 430\n" + HEADER + SHADER).run()
context.finish()
buffer.read_into(points)
np.savetxt(sys.stdout, points, "%.9g", ",")
