// The parameters of a directive as they are stored.
#include "import/pbrt/parameter_list.h"

const char *parameter_name(const ParameterList *list, const Parameter *parameter) {
    return list->text.items + parameter->name;
}

const char *parameter_string(const ParameterList *list, const Parameter *parameter, size_t index) {
    const char *text = list->text.items + parameter->first;
    for (; index > 0; index--) {
        text += strlen(text) + 1;
    }
    return text;
}

float *parameter_floats(const ParameterList *list, const Parameter *parameter) {
    return (float *)(list->numbers.items + parameter->first);
}

int32_t *parameter_integers(const ParameterList *list, const Parameter *parameter) {
    return (int32_t *)(list->numbers.items + parameter->first);
}

bool parameter_list_append(ParameterList *list, const ParameterList *source, Parameter parameter,
                           Error *error) {
    // A parameter's strings follow its name.
    const bool is_text = parameter_is_text(&parameter);
    const char *name = parameter_name(source, &parameter);
    const char *end =
        is_text ? parameter_string(source, &parameter, parameter.count) : name + strlen(name) + 1;
    const size_t text_size = (size_t)(end - name);
    const size_t number_count = is_text ? 0 : parameter.count;
    if (!ARRAY_RESERVE(&list->text, text_size, error) ||
        !ARRAY_RESERVE(&list->numbers, number_count, error)) {
        return false;
    }
    memcpy(list->text.items + list->text.count, name, text_size);
    if (number_count > 0) {
        memcpy(list->numbers.items + list->numbers.count, source->numbers.items + parameter.first,
               number_count * sizeof(Number));
    }
    parameter.name = list->text.count;
    parameter.first = is_text ? parameter.name + strlen(name) + 1 : list->numbers.count;
    list->text.count += text_size;
    list->numbers.count += number_count;
    return ARRAY_PUSH(&list->all, parameter, error);
}

void parameter_list_truncate(ParameterList *list, size_t count) {
    while (list->all.count > count) {
        const Parameter *last = &list->all.items[--list->all.count];
        list->text.count = last->name;
        list->numbers.count -= parameter_is_text(last) ? 0 : last->count;
    }
    list->wanted_count = 0;
}

void parameter_list_free(ParameterList *list) {
    free(list->all.items);
    free(list->numbers.items);
    free(list->text.items);
    *list = (ParameterList){0};
}
