"""Prints eight 4D points of pixel (12, 7), from an OpenCL kernel. It needs PyOpenCL."""

import sys
from pathlib import Path

import numpy as np
import pyopencl  # type: ignore[import-untyped, import-not-found, unused-ignore]

HEADER = (Path(__file__).resolve().parents[1] / "include/evenray/sampler.h").read_text()
KERNEL = """
kernel void draw(global evr_float4 *points) {
    const uint index = get_global_id(0);
    points[index] = evr_sample_4d(evr_sampler_make(12, 7, 0, index, 0), 0);
}
"""

points = np.empty((8, 4), np.float32)
context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
buffer = pyopencl.Buffer(context, pyopencl.mem_flags.WRITE_ONLY, points.nbytes)
pyopencl.Program(context, HEADER + KERNEL).build().draw(queue, (len(points),), None, buffer)
pyopencl.enqueue_copy(queue, points, buffer)
np.savetxt(sys.stdout, points, "%.9g", ",")
