#include "import/gltf/extensions.h"

static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants", // each primitive names its default material too
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp",         // only describes the file
    "KHR_xmp_json_ld", // only describes the file
};

// Extensions with one of these in their names change how a model looks or behaves, and leave its meshes
// readable.
static const char *const harmless_subjects[] = {
    "_animation_", "_audio", "_interactivity", "_lights_", "_materials_", "_node_", "_physics_", "_texture_",
};

static bool is_known(const char *name) {
    for (size_t index = 0; index < COUNT_OF(known_extensions); index++) {
        if (strcmp(name, known_extensions[index]) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_harmless(const char *name) {
    for (size_t index = 0; index < COUNT_OF(harmless_subjects); index++) {
        if (strstr(name, harmless_subjects[index])) {
            return true;
        }
    }
    return false;
}

static void check_declared(GltfItem root, const char *key, bool are_required, json_t *names) {
    for (uint32_t index = 0; index < gltf_length(root, key); index++) {
        const char *name = json_string_value(json_array_get(json_object_get(root.json, key), index));
        if (!name) {
            gltf_fault(root, "each of \"%s\" must be a string", key);
        } else if (!is_known(name) && !is_harmless(name) && are_required) {
            gltf_fault(root,
                       "the file requires the extension %s, which Evenray lacks; export it without that",
                       name);
        } else {
            json_object_set_new(names, name, json_null());
        }
    }
}

// Exporters do not always declare what they use. The parser limits how deep values nest.
static void gather_used(json_t *value, json_t *names) {
    for (size_t index = 0; index < json_array_size(value); index++) {
        gather_used(json_array_get(value, index), names);
    }
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        if (strcmp(key, "extensions") == 0) {
            json_object_update(names, member);
        }
        if (strcmp(key, "extras") != 0) {
            gather_used(member, names);
        }
    }
}

bool gltf_check_extensions(GltfDocument *document) {
    json_t *names = json_object();
    if (!names) {
        return FAIL_SYSTEM(&document->error, "out of memory while reading %s", document->path);
    }
    check_declared(gltf_root(document), "extensionsRequired", true, names);
    check_declared(gltf_root(document), "extensionsUsed", false, names);
    gather_used(document->root, names);
    const char *name;
    json_t *unused;
    json_object_foreach(names, name, unused) {
        if (gltf_is_sound(document) && !is_known(name)) {
            warn(document->warnings, name, "%s: the extension %s is ignored", document->path, name);
        }
    }
    json_decref(names);
    return gltf_is_sound(document);
}
