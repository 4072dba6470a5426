// A camera's clipping planes, which rays do not obey.
#ifndef IMPORT_GLTF_CLIPPING_H
#define IMPORT_GLTF_CLIPPING_H

#include "import/gltf/document.h"
#include "scene/scene.h"

// Warns of each of the lens's planes that would cut a surface out of the scene's view.
bool gltf_warn_of_clipping(GltfItem lens, const Scene *scene);

#endif
