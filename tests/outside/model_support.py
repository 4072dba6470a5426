"""Writes small glTF files, and renders scenes."""

import base64
import json
import struct
import zlib

import numpy as np
from lab_support import evenray, read_pfm

SIZE = 32
COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "float32")
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], "float32")


def render(path, *options, samples=16):
    output = path.with_suffix(".pfm")
    evenray("render", path, "-o", output, "--spp", samples, "--resolution", f"{SIZE}x{SIZE}", "--device", "cpu",
            "--threads", 1, "--quiet", *options)  # fmt: skip
    return read_pfm(output)


def info(path, *options):
    return json.loads(evenray("info", path, "--json", *options).stdout)


def cells(image, count):
    """The pixel in the middle of each of count x count cells."""
    step = SIZE // count
    return image[step // 2 :: step, step // 2 :: step]


def srgb_decode(encoded):
    value = np.asarray(encoded) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def png(pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = np.asarray(pixels, "uint8")
    height, width, channels = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 8, {3: 2, 4: 6}[channels], 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def turn(axis, degrees):
    """A quaternion."""
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis) / np.linalg.norm(axis)), np.cos(half)]


class Model:
    """A glTF document with no scene, so that every node shows."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.data = b""

    def add(self, kind, **entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **more)
        self.data += data + b"\0" * (-len(data) % 4)
        return index

    def accessor(self, values, dtype="float32", **more):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        entry = {"componentType": COMPONENT_TYPES[dtype], "count": len(values), "type": SHAPES[values.shape[1]]}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **entry, **more)

    def texture(self, pixels, **sampler):
        image = self.add("images", bufferView=self.view(png(pixels)), mimeType="image/png")
        return {"index": self.add("textures", source=image, sampler=self.add("samplers", magFilter=9728, **sampler))}

    def square(self, material, positions=SQUARE, **attributes):
        """A mesh that faces +z."""
        attributes = {"POSITION": self.accessor(positions), "TEXCOORD_0": self.accessor(SQUARE_UVS), **attributes}
        primitive = {"attributes": attributes, "indices": self.accessor([0, 1, 2, 0, 2, 3], "uint16")}
        return self.add("meshes", primitives=[{**primitive, "material": self.add("materials", **material)}])

    def primitive(self, mesh):
        return self.json["meshes"][mesh]["primitives"][0]

    def front_camera(self):
        """Sees x and y from -1 to 1."""
        camera = self.add("cameras", type="orthographic", orthographic={"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9})
        self.add("nodes", camera=camera, translation=[0, 0, 5])

    def light(self, light, **node):
        lights = self.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})["KHR_lights_punctual"]
        lights["lights"].append(light)
        self.add("nodes", extensions={"KHR_lights_punctual": {"light": len(lights["lights"]) - 1}}, **node)

    def write(self, path, uri=None):
        buffer = {"byteLength": len(self.data)}
        if path.suffix != ".glb":
            buffer["uri"] = uri or data_uri(self.data)
        text = json.dumps({**self.json, "buffers": [buffer]}, indent=1).encode()
        if path.suffix == ".glb":
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.data)) + body + self.data
        path.write_bytes(text)
        return path


def matte(color=(1, 1, 1, 1), **more):
    pbr = {"baseColorFactor": list(color), "metallicFactor": 0}
    return {"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}, **more}


def glowing(color=(1, 1, 1), **more):
    return matte((0, 0, 0, 1), emissiveFactor=list(color), **more)
