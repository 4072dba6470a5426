// Opens a glTF or GLB file, and checks its version and extensions.
#include "import/gltf/document.h"

#include "import/source.h"

#include <endian.h>

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
};

static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants", // each primitive names its default material too
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp_json_ld", // only describes the file
};

static uint32_t word_at(const unsigned char *data) {
    uint32_t word;
    memcpy(&word, data, sizeof word);
    return le32toh(word);
}

static bool split_chunks(GltfDocument *document, Span *text) {
    const GltfItem root = gltf_root(document);
    const unsigned char *data = document->file.data;
    if (document->file.size < GLB_HEADER_SIZE || word_at(data + 8) > document->file.size) {
        return GLTF_FAIL(root, "the file is shorter than its header says; it is cut short");
    }
    if (word_at(data + 4) != 2) {
        return GLTF_FAIL(root, "this is GLB version %u; export it as glTF 2.0", word_at(data + 4));
    }
    const size_t size = word_at(data + 8);
    *text = (Span){0};
    for (size_t start = GLB_HEADER_SIZE; start + CHUNK_HEADER_SIZE <= size;) {
        const Span chunk = {data + start + CHUNK_HEADER_SIZE, word_at(data + start)};
        if (chunk.size > size - start - CHUNK_HEADER_SIZE) {
            return GLTF_FAIL(root, "the chunk at byte %zu runs past the end of the file", start);
        }
        if (!text->data && memcmp(data + start + 4, "JSON", 4) == 0) {
            // It should be padded with spaces, but some exporters use zeros.
            *text = (Span){chunk.data, strnlen((const char *)chunk.data, chunk.size)};
        } else if (!document->binary_chunk.data && memcmp(data + start + 4, "BIN", 4) == 0) {
            document->binary_chunk = chunk;
        }
        start += CHUNK_HEADER_SIZE + chunk.size;
    }
    return text->data || GLTF_FAIL(root, "the file has no JSON chunk");
}

static bool parse_json(GltfDocument *document) {
    const size_t mark = source_mark_length(&document->file);
    Span text = {document->file.data + mark, document->file.size - mark};
    if (strncmp((const char *)document->file.data, "glTF", 4) == 0 && !split_chunks(document, &text)) {
        return false;
    }
    json_error_t fault;
    document->root = json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL, &fault);
    if (!document->root && json_error_code(&fault) == json_error_out_of_memory) {
        return FAIL_SYSTEM(&document->error, "out of memory while reading %s", document->path);
    }
    return document->root || FAIL_INPUT(&document->error, "%s:%d:%d: this is not valid JSON in UTF-8: %s",
                                        document->path, fault.line, fault.column, fault.text);
}

static bool is_known_extension(const char *name) {
    for (size_t index = 0; index < COUNT_OF(known_extensions); index++) {
        if (strcmp(name, known_extensions[index]) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extensions(GltfItem root, const char *key, bool are_required) {
    for (uint32_t index = 0; index < gltf_length(root, key); index++) {
        const char *name = json_string_value(json_array_get(json_object_get(root.json, key), index));
        if (!name) {
            gltf_fault(root, "each of \"%s\" must be a string", key);
        } else if (!is_known_extension(name) && are_required) {
            gltf_fault(root,
                       "the file requires the extension %s, which Evenray lacks; export it without that",
                       name);
        } else if (!is_known_extension(name)) {
            warn(root.document->warnings, name, "%s: the extension %s is ignored", root.document->path, name);
        }
    }
}

bool gltf_open(GltfDocument *document) {
    if (!source_read(document->path, &document->file, &document->error) || !parse_json(document)) {
        return false;
    }
    const GltfItem root = gltf_root(document);
    const char *version = gltf_text(gltf_member(root, "asset"), "version", "missing");
    if (version[0] != '2') {
        return GLTF_FAIL(root, "asset.version is %s, and only glTF 2.0 can be read", version);
    }
    check_extensions(root, "extensionsRequired", true);
    if (!gltf_is_sound(document)) {
        return false;
    }
    check_extensions(root, "extensionsUsed", false);
    document->buffers = memory_allocate(gltf_length(root, "buffers"), sizeof(Bytes), &document->error);
    return gltf_is_sound(document);
}

void gltf_close(GltfDocument *document) {
    const size_t count = document->buffers ? json_array_size(json_object_get(document->root, "buffers")) : 0;
    for (size_t index = 0; index < count; index++) {
        free(document->buffers[index].data);
    }
    free(document->buffers);
    json_decref(document->root);
    free(document->file.data);
}
