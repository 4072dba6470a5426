"""Prints points of your own for `evenray compare`: the first 1,024 of Sobol's sequence in two dimensions.

python3 examples/user_points.py > points.csv
evenray compare scenes/cornell-box.pbrt --samplers random,owen,points.csv -o results

A NumPy array of shape (points, dimensions), saved as .npy, serves as well.
"""


def sobol_point(index: int) -> tuple[float, float]:
    x = y = 0
    x_step = y_step = 1 << 31
    while index:
        if index & 1:
            x, y = x ^ x_step, y ^ y_step
        index, x_step, y_step = index >> 1, x_step >> 1, y_step ^ (y_step >> 1)
    return x / 2**32, y / 2**32


for number in range(1024):
    print(*sobol_point(number), sep=",")
