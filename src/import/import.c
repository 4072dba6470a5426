// Picks a scene file's reader by its extension.
#include "import/import.h"

#include "base/files.h"
#include "import/gltf/gltf.h"
#include "import/obj/obj.h"
#include "import/pbrt/pbrt.h"
#include "import/ply/model.h"
#include "import/stl/stl.h"
#include "scene/spectra.h"

typedef bool Importer(const char *path, ThreadPool *threads, Scene *scene, Warnings *warnings, Error *error);

static const struct {
    const char *extension;
    Importer *import;
} formats[] = {
    {".pbrt", pbrt_import}, {".gltf", gltf_import}, {".glb", gltf_import},
    {".obj", obj_import},   {".ply", ply_import},   {".stl", stl_import},
};

static Importer *importer_of(const char *path) {
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        char packed[16];
        snprintf(packed, sizeof packed, "%s.gz", formats[index].extension);
        if (path_has_extension(path, formats[index].extension) || path_has_extension(path, packed)) {
            return formats[index].import;
        }
    }
    return NULL;
}

bool import_scene(const char *path, ThreadPool *threads, Scene *scene, Warnings *warnings, Error *error) {
    Importer *import = importer_of(path);
    if (!import) {
        return FAIL_INPUT(
            error,
            "cannot read %s: a scene's name must end in .pbrt, .gltf, .glb, .obj, .ply or .stl, "
            "with or without .gz",
            path);
    }
    if (!import(path, threads, scene, warnings, error)) {
        return false;
    }
    scene_settle_spectra(scene, warnings);
    return scene_check_choices(scene, error) && scene_read_images(scene, threads, error);
}
