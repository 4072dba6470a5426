// Reads the values of a glTF document, and reports faults in them.
#include "import/gltf/document.h"

#include <float.h>
#include <stdarg.h>

// No count, offset or number of an entry comes near it, and sums and small multiples of it cannot overflow.
static const double LARGEST_WHOLE = 0x1p48;

typedef struct {
    char text[64];
} Place;

static Place place_of(GltfItem item) {
    Place place = {""};
    if (item.list) {
        snprintf(place.text, sizeof place.text, ": %s[%u]", item.list, item.index);
    }
    return place;
}

bool gltf_blame(GltfItem item) {
    error_prepend(&item.document->error, "%s%s: ", item.document->path, place_of(item).text);
    return false;
}

void gltf_fault(GltfItem item, const char *format, ...) {
    Error *error = &item.document->error;
    if (gltf_is_sound(item.document)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->kind = ERROR_INPUT;
        gltf_blame(item);
    }
}

void gltf_warn(GltfItem item, const char *text) {
    warn(item.document->warnings, text, "%s%s: %s", item.document->path, place_of(item).text, text);
}

// Some exporters write null for what they should leave out.
static json_t *find(GltfItem item, const char *key) {
    json_t *value = json_object_get(item.json, key);
    return json_is_null(value) ? NULL : value;
}

static json_t *find_typed(GltfItem item, const char *key, json_type type, const char *type_name) {
    json_t *value = find(item, key);
    if (value && json_typeof(value) != type) {
        gltf_fault(item, "\"%s\" must be %s", key, type_name);
        return NULL;
    }
    return value;
}

GltfItem gltf_root(GltfDocument *document) {
    return (GltfItem){.document = document, .json = document->root};
}

GltfItem gltf_member(GltfItem item, const char *key) {
    item.json = find_typed(item, key, JSON_OBJECT, "an object");
    return item;
}

GltfItem gltf_extension(GltfItem item, const char *name) {
    return gltf_member(gltf_member(item, "extensions"), name);
}

uint32_t gltf_length(GltfItem item, const char *key) {
    return (uint32_t)json_array_size(find_typed(item, key, JSON_ARRAY, "an array"));
}

GltfItem gltf_element(GltfItem item, const char *key, uint32_t index) {
    GltfItem element = item;
    element.json = json_array_get(find(item, key), index);
    if (item.json == item.document->root) {
        element.list = key;
        element.index = index;
    }
    if (element.json && !json_is_object(element.json)) {
        gltf_fault(element, "each of \"%s\" must be an object", key);
        element.json = NULL;
    }
    return element;
}

static size_t to_whole(GltfItem item, const char *key, const json_t *value, size_t fallback) {
    const double number = json_number_value(value);
    if (value &&
        (!json_is_number(value) || number < 0 || number > LARGEST_WHOLE || number != floor(number))) {
        gltf_fault(item, "\"%s\" must be a whole number from 0 to the limit of %.0f", key, LARGEST_WHOLE);
        return fallback;
    }
    return value ? (size_t)number : fallback;
}

static float to_float(GltfItem item, const char *key, const json_t *value, float fallback) {
    if (value && (!json_is_number(value) || fabs(json_number_value(value)) > FLT_MAX)) {
        gltf_fault(item, "\"%s\" must be written in numbers within the range of a float", key);
        return fallback;
    }
    return value ? (float)json_number_value(value) : fallback;
}

static GltfItem follow(GltfItem item, const char *key, const json_t *value, const char *list) {
    const GltfItem root = gltf_root(item.document);
    const size_t index = to_whole(item, key, value, SIZE_MAX);
    if (index < gltf_length(root, list)) {
        return gltf_element(root, list, (uint32_t)index);
    }
    if (value) {
        gltf_fault(item, "\"%s\" names %s[%zu], but there are %u", key, list, index, gltf_length(root, list));
    }
    item.json = NULL;
    return item;
}

GltfItem gltf_follow(GltfItem item, const char *key, const char *list) {
    return follow(item, key, find(item, key), list);
}

GltfItem gltf_follow_element(GltfItem item, const char *key, uint32_t index, const char *list) {
    return follow(item, key, json_array_get(find(item, key), index), list);
}

bool gltf_has(GltfItem item, const char *key) {
    return find(item, key) != NULL;
}

bool gltf_flag(GltfItem item, const char *key) {
    return !json_is_false(find(item, key)) && find_typed(item, key, JSON_TRUE, "true or false");
}

const char *gltf_text(GltfItem item, const char *key, const char *fallback) {
    const json_t *value = find_typed(item, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

size_t gltf_whole(GltfItem item, const char *key, size_t fallback) {
    return to_whole(item, key, find(item, key), fallback);
}

float gltf_number(GltfItem item, const char *key, float fallback) {
    return to_float(item, key, find(item, key), fallback);
}

void gltf_numbers(GltfItem item, const char *key, float *numbers, uint32_t count) {
    if (gltf_has(item, key) && gltf_length(item, key) != count) {
        gltf_fault(item, "\"%s\" must have %u numbers, not %u", key, count, gltf_length(item, key));
    }
    const json_t *array = find(item, key);
    for (uint32_t index = 0; index < count; index++) {
        numbers[index] = to_float(item, key, json_array_get(array, index), numbers[index]);
    }
}

Vec3 gltf_vector(GltfItem item, const char *key, Vec3 fallback) {
    float numbers[] = {fallback.x, fallback.y, fallback.z};
    gltf_numbers(item, key, numbers, 3);
    return make_vec3(numbers[0], numbers[1], numbers[2]);
}
