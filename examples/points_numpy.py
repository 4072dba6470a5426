"""Prints eight 4D points of pixel (12, 7), from libevenray_sampler into a NumPy array.

python3 examples/points_numpy.py build/libevenray_sampler.so
"""

import ctypes
import sys

import numpy as np

FIELDS = "kind seed frame x y width height first_index sample_count first_dimension dimension_count layout"


class FillRequest(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint32) for name in FIELDS.split()]


library = ctypes.CDLL(sys.argv[1])
library.evr_fill.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.POINTER(FillRequest)]
library.evr_status_text.restype = ctypes.c_char_p

points = np.empty((8, 4), np.float32)
request = FillRequest(x=12, y=7, width=1, height=1, sample_count=8, dimension_count=4)
if status := library.evr_fill(points.ctypes.data, points.size, request):
    sys.exit(library.evr_status_text(status).decode())
np.savetxt(sys.stdout, points, "%.9g", ",")
