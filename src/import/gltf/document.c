// Opens a glTF or GLB file, and checks its version.
#include "import/gltf/document.h"

#include "import/gltf/buffers.h"
#include "import/gltf/extensions.h"
#include "import/source.h"

#include <endian.h>

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
};

static uint32_t word_at(const unsigned char *data) {
    uint32_t word;
    memcpy(&word, data, sizeof word);
    return le32toh(word);
}

static bool split_chunks(GltfDocument *document, Span *text) {
    const GltfItem root = gltf_root(document);
    const unsigned char *data = document->file.data;
    const bool has_header = document->file.size >= GLB_HEADER_SIZE;
    if (has_header && word_at(data + 4) != 2) {
        return GLTF_FAIL(root, "this is GLB version %u; export it as glTF 2.0", word_at(data + 4));
    }
    if (!has_header || word_at(data + 8) > document->file.size) {
        return GLTF_FAIL(root, "the file is shorter than its header says; it is cut short");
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

// Early exporters of glTF 1.0 wrote it as a number.
static bool check_version(GltfItem root) {
    const GltfItem asset = gltf_member(root, "asset");
    const bool is_early = json_number_value(json_object_get(asset.json, "version")) == 1;
    const char *version = is_early ? "1" : gltf_text(asset, "version", "missing");
    return version[0] == '2' ||
           GLTF_FAIL(root, "asset.version is %s, and only glTF 2.0 can be read", version);
}

bool gltf_open(GltfDocument *document) {
    if (!source_read(document->path, &document->file, &document->error) || !parse_json(document)) {
        return false;
    }
    const GltfItem root = gltf_root(document);
    if (!check_version(root)) {
        return false;
    }
    Error *error = &document->error;
    return gltf_check_extensions(document) &&
           (document->buffers = memory_allocate(gltf_length(root, "buffers"), sizeof(Bytes), error)) &&
           (document->views = memory_allocate(gltf_length(root, "bufferViews"), sizeof(Bytes), error)) &&
           gltf_accessors_create(document) && gltf_is_sound(document);
}

// There is one for each entry of `list`.
static void free_each(Bytes *all, const json_t *root, const char *list) {
    for (size_t index = 0; all && index < json_array_size(json_object_get(root, list)); index++) {
        free(all[index].data);
    }
    free(all);
}

void gltf_close(GltfDocument *document) {
    free_each(document->buffers, document->root, "buffers");
    free_each(document->views, document->root, "bufferViews");
    gltf_accessors_free(document->accessors);
    folders_free(&document->folders);
    json_decref(document->root);
    free(document->file.data);
}
