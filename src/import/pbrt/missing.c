// Reading cannot go on past a missing file, so the others are sought by a glance at the tokens alone.
#include "import/pbrt/missing.h"

#include "import/source.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    Folders *folders;
    const char *scene_path;
    Names seen;
    ARRAY(char *) files;         // the scene's own and those that it includes
    ARRAY(const char *) missing; // in `seen`
    Error error;
} Survey;

// What the tokens so far say of the next string.
typedef struct {
    bool is_included;
    bool directive_reads_files;
    bool is_file;
    bool may_be_file; // a spectrum or an aperture, which may also be a known name
} Context;

static bool consider(Survey *survey, const char *name, bool is_included) {
    if (!name[0] || names_find(&survey->seen, name) != NONE) {
        return true;
    }
    const char *kept = names_set(&survey->seen, name, 0, &survey->error);
    char *path = kept ? path_resolve(survey->folders, survey->scene_path, name, &survey->error) : NULL;
    if (!path) {
        return survey->error.kind == ERROR_INPUT && ARRAY_PUSH(&survey->missing, kept, &survey->error);
    }
    if (is_included && ARRAY_PUSH(&survey->files, path, &survey->error)) {
        return true;
    }
    free(path);
    return !is_included;
}

static bool is_among(const Token *token, const char *const words[]) {
    while (*words && !token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

static Context context_of_directive(const Token *word) {
    static const char *const readers[] = {"Shape",           "Texture",  "LightSource",
                                          "AreaLightSource", "Material", "MakeNamedMaterial",
                                          "MakeNamedMedium", NULL};
    return (Context){.is_included = token_is(word, "Include") || token_is(word, "Import"),
                     .directive_reads_files = is_among(word, readers)};
}

// `text` may be a parameter's type and name.
static Context context_after_string(Context before, const char *text) {
    char type[16] = "";
    char name[16] = "";
    sscanf(text, "%15s %15s", type, name);
    const bool names_own_file = strcasecmp(name, "filename") == 0 || strcasecmp(name, "mapname") == 0;
    const bool is_string = strcasecmp(type, "string") == 0;
    const bool is_always_file = strcasecmp(name, "normalmap") == 0 || strcasecmp(name, "lensfile") == 0;
    return (Context){
        .directive_reads_files = before.directive_reads_files && strcasecmp(text, "ptex") != 0,
        .is_file = is_string && (is_always_file || (names_own_file && before.directive_reads_files)),
        .may_be_file = (strcasecmp(type, "spectrum") == 0 && name[0]) ||
                       (is_string && strcasecmp(name, "aperture") == 0),
    };
}

static bool survey_text(Survey *survey, const Bytes *file) {
    const size_t mark = source_mark_length(file);
    Tokenizer tokenizer;
    Context context = {0};
    for (tokenizer_start(&tokenizer, (const char *)file->data + mark, file->size - mark, 0);
         tokenizer.token.kind != TOKEN_END; tokenizer_advance(&tokenizer)) {
        const Token *token = &tokenizer.token;
        if (token->kind == TOKEN_WORD && isalpha((unsigned char)token->text[0]) && !token_is(token, "true") &&
            !token_is(token, "false")) {
            context = context_of_directive(token);
        } else if (token->kind == TOKEN_WORD) {
            context.may_be_file = false;
        } else if (token->kind == TOKEN_STRING && token->length <= NAME_LENGTH_LIMIT) {
            char text[NAME_LENGTH_LIMIT + 1];
            token_copy(token, text);
            const bool is_file =
                context.is_included || context.is_file || (context.may_be_file && strchr(text, '.'));
            if (is_file && !consider(survey, text, context.is_included)) {
                return false;
            }
            context = context_after_string(context, text);
        }
    }
    return true;
}

static void append_missing(const Survey *survey, const char *first, Error *error) {
    const size_t room = sizeof error->message - strlen(", and 18446744073709551615 more") - 1;
    size_t shown = 0;
    size_t left_out = 0;
    for (size_t index = 0; index < survey->missing.count; index++) {
        const char *name = survey->missing.items[index];
        const char *lead = shown == 0 ? "; also missing: " : ", ";
        if (strcmp(name, first) == 0) {
            continue;
        }
        if (left_out > 0 || strlen(error->message) + strlen(lead) + strlen(name) + strlen("\"\"") > room) {
            left_out++;
        } else {
            error_append(error, "%s\"%s\"", lead, name);
            shown++;
        }
    }
    if (left_out > 0) {
        error_append(error, ", and %zu more", left_out);
    }
}

// Any trouble only ends the list early: the error is already there.
static void name_other_missing_files(Parser *parser, const char *first) {
    Survey survey = {.folders = &parser->folders, .scene_path = parser->files.items[0].path};
    bool goes_on =
        ARRAY_PUSH(&survey.files, memory_print(&survey.error, "%s", survey.scene_path), &survey.error) &&
        survey.files.items[0];
    for (size_t index = 0; goes_on && index < survey.files.count && index <= INCLUDE_COUNT_LIMIT; index++) {
        Bytes file = {0};
        goes_on = source_read(survey.files.items[index], &file, &survey.error) && survey_text(&survey, &file);
        free(file.data);
    }
    append_missing(&survey, first, &parser->error);
    for (size_t index = 0; index < survey.files.count; index++) {
        free(survey.files.items[index]);
    }
    free(survey.files.items);
    free(survey.missing.items);
    names_free(&survey.seen);
}

char *find_named_file(Parser *parser, const char *name, Place place) {
    char *path = path_resolve(&parser->folders, parser->files.items[0].path, name, &parser->error);
    if (!path) {
        locate_error(parser, place);
    }
    if (!path && parser->error.kind == ERROR_INPUT) {
        name_other_missing_files(parser, name);
    }
    return path;
}
