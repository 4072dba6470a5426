#include "import/rgl/tensors.h"

#include <string.h>

static const char SIGNATURE[] = "tensor_file\0\1"; // with its own end, that is version 1.0

enum {
    TYPE_OF_FLOATS = 10
};

typedef struct {
    const Bytes *file;
    size_t place;
    bool is_past_end;
} Cursor;

// NULL past the end.
static const unsigned char *take(Cursor *cursor, size_t size) {
    cursor->is_past_end |= size > cursor->file->size - cursor->place;
    if (cursor->is_past_end) {
        return NULL;
    }
    cursor->place += size;
    return cursor->file->data + cursor->place - size;
}

static uint64_t take_number(Cursor *cursor, size_t size) {
    const unsigned char *bytes = take(cursor, size);
    uint64_t number = 0;
    if (bytes) {
        memcpy(&number, bytes, size);
    }
    return number;
}

static bool take_tensor(Cursor *cursor, const char *name, Tensor *tensor, Error *error) {
    const size_t size = cursor->file->size;
    const uint64_t type = take_number(cursor, 1);
    const uint64_t offset = take_number(cursor, 8);
    if (!cursor->is_past_end && (type != TYPE_OF_FLOATS || tensor->rank > TENSOR_RANK_LIMIT)) {
        return FAIL_INPUT(error, "its \"%s\" is not an array of floats", name);
    }
    bool fits = !cursor->is_past_end && offset <= size;
    tensor->count = 1;
    for (uint32_t axis = 0; fits && axis < tensor->rank; axis++) {
        tensor->extents[axis] = take_number(cursor, 8);
        fits = !cursor->is_past_end &&
               !__builtin_mul_overflow(tensor->count, tensor->extents[axis], &tensor->count);
    }
    if (!fits || tensor->count > (size - offset) / sizeof(float)) {
        return FAIL_INPUT(error, "its \"%s\" reaches past its end; the file is cut short, so fetch it again",
                          name);
    }
    tensor->data = cursor->file->data + offset;
    return true;
}

bool tensor_find(const Bytes *file, const char *name, Tensor *tensor, Error *error) {
    Cursor cursor = {.file = file};
    const unsigned char *start = take(&cursor, sizeof SIGNATURE);
    *tensor = (Tensor){0};
    if (!start || memcmp(start, SIGNATURE, sizeof SIGNATURE) != 0) {
        return FAIL_INPUT(error, "it does not begin as a .bsdf file of the Realistic Graphics Lab does");
    }
    for (uint64_t fields = take_number(&cursor, 4); fields > 0 && !cursor.is_past_end; fields--) {
        const size_t length = take_number(&cursor, 2);
        const unsigned char *own_name = take(&cursor, length);
        const uint32_t rank = (uint32_t)take_number(&cursor, 2);
        if (own_name && length == strlen(name) && memcmp(own_name, name, length) == 0) {
            tensor->rank = rank;
            return take_tensor(&cursor, name, tensor, error);
        }
        take(&cursor, 1 + 8 + 8 * (size_t)rank);
    }
    return !cursor.is_past_end || FAIL_INPUT(error, "its list of fields is cut short; fetch the file again");
}

float tensor_value(const Tensor *tensor, size_t index) {
    float value;
    memcpy(&value, tensor->data + index * sizeof value, sizeof value);
    return value;
}
