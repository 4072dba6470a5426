// The parameters of a directive, such as "float radius" 2, as they are stored.
#ifndef IMPORT_PBRT_PARAMETER_LIST_H
#define IMPORT_PBRT_PARAMETER_LIST_H

#include "base/memory.h"
#include "import/pbrt/spectra.h"
#include "import/pbrt/tokens.h"

typedef enum {
    TYPE_INTEGER,
    TYPE_BOOL,
    TYPE_FLOAT,
    TYPE_VECTOR, // points, vectors and normals, of two or three numbers
    TYPE_RGB,
    TYPE_XYZ,
    TYPE_BLACKBODY,
    TYPE_SPECTRUM,
    TYPE_NAMED_SPECTRUM,
    TYPE_STRING,
    TYPE_TEXTURE,
} ParameterType;

// The kinds of directive that Attribute can give defaults to.
typedef enum {
    TARGET_SHAPE,
    TARGET_LIGHT,
    TARGET_MATERIAL,
    TARGET_MEDIUM,
    TARGET_TEXTURE,
    TARGET_NONE,
} Target;

typedef struct {
    ParameterType type;
    Place place;
    size_t name;  // in the list's text
    size_t first; // in the list's text for the last three types, and else in its numbers
    size_t count; // at least 1
    ColorSpace color_space;
    Target target; // if it is a default
    bool has_non_finite;
    bool is_used;
} Parameter;

// Integers and bools are `whole`.
typedef union {
    float real;
    int32_t whole;
} Number;

// Empty when zeroed. Of two parameters with one name, the later counts.
typedef struct {
    ARRAY(Parameter) all;
    ARRAY(Number) numbers;
    ARRAY(char) text;       // strings end to end, each with its zero byte
    const char *wanted[48]; // the names that were looked for, to suggest for a misspelt one
    size_t wanted_count;
} ParameterList;

static inline bool parameter_is_text(const Parameter *parameter) {
    return parameter->type >= TYPE_NAMED_SPECTRUM;
}

const char *parameter_name(const ParameterList *list, const Parameter *parameter);
const char *parameter_string(const ParameterList *list, const Parameter *parameter, size_t index);

// Either may be used only for the types that store such numbers.
float *parameter_floats(const ParameterList *list, const Parameter *parameter);
int32_t *parameter_integers(const ParameterList *list, const Parameter *parameter);

// Appends one of the parameters of `source`, with its values.
bool parameter_list_append(ParameterList *list, const ParameterList *source, Parameter parameter,
                           Error *error);

// Keeps the memory for the next use.
void parameter_list_truncate(ParameterList *list, size_t count);

void parameter_list_free(ParameterList *list);

#endif
