// Puts a glTF scene's meshes into ours.
#ifndef IMPORT_GLTF_MESHES_H
#define IMPORT_GLTF_MESHES_H

#include "import/gltf/nodes.h"

// A mesh that stands in several places is instanced, but for its primitives that glow: an instance cannot.
bool gltf_add_meshes(GltfDocument *document, const GltfNodes *nodes, Scene *scene);

#endif
