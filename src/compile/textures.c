// The textures' tables. Each way of reading an image is prepared once, whatever number of textures use it.
#include "base/threads.h"
#include "compile/compile.h"
#include "compile/texels.h"
#include "image/color.h"
#include "kernels/texture/graph.h"
#include "scene/texture_limits.h"

// Smaller images are shared among the threads whole, and larger ones by bands.
enum {
    LARGE_IMAGE_PIXELS = 1 << 21
};

typedef struct {
    TexelSource source;
    uint32_t first_grid;
    uint32_t level_count;
    uint32_t earlier; // 1 + the index of the last one before it of the same image, or 0
} PreparedImage;

typedef struct {
    const Scene *scene;
    bool *is_bump; // for each texture: whether it is a bump map, or is read by one
    ImageLookup *lookups;
    ARRAY(PreparedImage) images;
    uint32_t *latest; // for each of the scene's images, as PreparedImage.earlier
    ARRAY(TexelGrid) grids;
    size_t image_blocks, level_blocks;
    uint8_t *image_texels, *level_texels;
} TextureBuild;

// Returns the features that the materials' bump and normal maps need.
static uint32_t mark_bump_maps(TextureBuild *build) {
    const Scene *scene = build->scene;
    uint32_t features = 0;
    for (size_t index = 0; index < scene->materials.count; index++) {
        const Material *material = &scene->materials.items[index];
        if (material->normal_map != NONE || material->coat.normal_map != NONE) {
            features = FEATURE_BUMP;
        }
        if (material->normal_map == NONE && material->bump.texture != NONE) {
            build->is_bump[material->bump.texture] = true;
            features = FEATURE_BUMP;
        }
    }
    for (size_t index = scene->textures.count; index-- > 0;) {
        const Texture *texture = &scene->textures.items[index];
        for (uint32_t slot = 0; slot < texture_input_count(texture->kind); slot++) {
            if (texture->inputs[slot].texture != NONE && build->is_bump[index]) {
                build->is_bump[texture->inputs[slot].texture] = true;
            }
        }
    }
    return features;
}

static bool has_transparency(const Image *image) {
    for (size_t pixel = 0; image->channels == 4 && pixel < image_pixel_count(image); pixel++) {
        if (image->bytes ? image->bytes[4 * pixel + 3] != 255 : image->floats[4 * pixel + 3] != 1) {
            return true;
        }
    }
    return false;
}

static TexelSource texel_source(const Image *image, const Texture *texture, bool is_bump) {
    TexelSource source = {.image = image, .channel = texture->channel, .encoding = texture->encoding};
    if (source.channel == CHANNEL_ALPHA_OR_MEAN && has_transparency(image)) {
        source.channel = CHANNEL_ALPHA;
    } else if (source.channel != CHANNEL_ALPHA && image->channels < 3) {
        source.channel = CHANNEL_RED;
    }
    if (source.channel == CHANNEL_ALPHA && !texture->alpha_is_encoded) {
        source.encoding = ENCODING_LINEAR;
    } else if (source.encoding == ENCODING_OF_FILE || !image->is_encoded) {
        source.encoding = image->is_encoded ? ENCODING_SRGB : ENCODING_LINEAR;
    }
    source.gamma = source.encoding == ENCODING_GAMMA ? texture->gamma : 0;
    source.is_signed = texture->channel != CHANNEL_COLOR && !image->is_encoded;
    source.has_levels = is_bump && source.channel != CHANNEL_COLOR;
    source.repeats_across = source.has_levels && texture->wrap_s == WRAP_REPEAT;
    source.repeats_down = source.has_levels && texture->wrap_t == WRAP_REPEAT;
    return source;
}

static bool sources_agree(const TexelSource *a, const TexelSource *b) {
    return a->image == b->image && a->channel == b->channel && a->encoding == b->encoding &&
           a->gamma == b->gamma && a->is_signed == b->is_signed && a->has_levels == b->has_levels &&
           a->repeats_across == b->repeats_across && a->repeats_down == b->repeats_down;
}

static uint32_t next_power_of_two(uint32_t size) {
    uint32_t power = 1;
    while (power < size) {
        power *= 2;
    }
    return power;
}

// Adds the image's grids, and gives each its place in a pool.
static bool plan_grids(TextureBuild *build, PreparedImage *prepared, Error *error) {
    const TexelSource *source = &prepared->source;
    size_t *blocks = source->has_levels ? &build->level_blocks : &build->image_blocks;
    TexelGrid grid = {
        .width = source->has_levels ? next_power_of_two(source->image->width) : source->image->width,
        .height = source->has_levels ? next_power_of_two(source->image->height) : source->image->height,
        .format = texel_format(source),
    };
    prepared->first_grid = (uint32_t)build->grids.count;
    while (true) {
        grid.first_block = (uint32_t)*blocks;
        *blocks += ((size_t)grid.width * grid.height * texel_size(grid.format) - 1) / TEXEL_BLOCK_SIZE + 1;
        if (*blocks > UINT32_MAX) {
            return FAIL_INPUT(error, "the textures take more than the limit of 64 GiB; use smaller images");
        }
        if (!ARRAY_PUSH(&build->grids, grid, error)) {
            return false;
        }
        prepared->level_count++;
        if (!source->has_levels || (grid.width == 1 && grid.height == 1)) {
            return true;
        }
        grid.width = (grid.width + 1) / 2;
        grid.height = (grid.height + 1) / 2;
    }
}

static const PreparedImage *find_or_plan_image(TextureBuild *build, uint32_t image, TexelSource source,
                                               Error *error) {
    uint32_t number = build->latest[image];
    while (number > 0 && number <= build->images.count) {
        const PreparedImage *known = &build->images.items[number - 1];
        if (sources_agree(&known->source, &source)) {
            return known;
        }
        number = known->earlier;
    }
    PreparedImage prepared = {.source = source, .earlier = build->latest[image]};
    if (!plan_grids(build, &prepared, error)) {
        const char *path = build->scene->images.items[image].path;
        error_prepend(error, "%s: ", path ? path : "an image");
        return NULL;
    }
    if (!ARRAY_PUSH(&build->images, prepared, error)) {
        return NULL;
    }
    build->latest[image] = (uint32_t)build->images.count;
    return &build->images.items[build->images.count - 1];
}

static bool plan_image_lookup(TextureBuild *build, size_t index, Error *error) {
    const Texture *texture = &build->scene->textures.items[index];
    const Image *image = &build->scene->images.items[texture->image].pixels;
    const TexelSource source = texel_source(image, texture, build->is_bump[index]);
    const PreparedImage *prepared = find_or_plan_image(build, texture->image, source, error);
    if (!prepared) {
        return false;
    }
    const bool is_octahedral = texture->wrap_s == WRAP_OCTAHEDRAL;
    const bool needs_graph =
        texture->mapping != MAPPING_UV || texture->is_inverted || is_octahedral || texture->uv_set > 0;
    build->lookups[index] = (ImageLookup){
        .s_axis = make_vec2(texture->s_axis.x, texture->s_axis.y),
        .t_axis = make_vec2(texture->t_axis.x, texture->t_axis.y),
        .offset = texture->offset,
        .scale = splat(texture->scale),
        .flags = (source.channel != CHANNEL_COLOR ? LOOKUP_IS_GREY : 0) |
                 (needs_graph ? LOOKUP_NEEDS_GRAPH : 0) | (texture->is_nearest ? LOOKUP_IS_NEAREST : 0) |
                 (texture->blends_levels ? LOOKUP_BLENDS_LEVELS : 0),
        .first_grid = prepared->first_grid,
        .level_count = prepared->level_count,
        .wrap_s = is_octahedral ? WRAP_CLAMP : texture->wrap_s,
        .wrap_t = is_octahedral ? WRAP_CLAMP : texture->wrap_t,
    };
    return true;
}

// An image times a constant is still one lookup.
static ImageLookup lookup_of_graph(const TextureBuild *build, const Texture *texture) {
    const ColorSlot *inputs = texture->inputs;
    if (texture->kind == TEXTURE_PRODUCT && (inputs[0].texture == NONE) != (inputs[1].texture == NONE)) {
        ImageLookup lookup =
            build->lookups[inputs[0].texture == NONE ? inputs[1].texture : inputs[0].texture];
        lookup.scale = multiply(lookup.scale, multiply(inputs[0].value, inputs[1].value));
        return lookup;
    }
    uint32_t flags = LOOKUP_NEEDS_GRAPH;
    const bool blends = texture->kind == TEXTURE_MIX || texture->kind == TEXTURE_DIRECTION_MIX ||
                        texture->kind == TEXTURE_BILINEAR;
    flags |= blends || texture->kind == TEXTURE_SPECTRUM ? LOOKUP_IS_SPECTRAL : 0;
    for (uint32_t input = 0; input < texture_input_count(texture->kind); input++) {
        flags |= inputs[input].texture != NONE
                     ? build->lookups[inputs[input].texture].flags & LOOKUP_IS_SPECTRAL
                     : 0;
    }
    return (ImageLookup){.flags = flags};
}

static bool plan_lookups(TextureBuild *build, uint32_t *features, Error *error) {
    const Scene *scene = build->scene;
    for (size_t index = 0; index < scene->textures.count; index++) {
        if (!texture_check_limits(build->scene, &build->scene->textures.items[index], error)) {
            return false;
        }
    }
    *features |= mark_bump_maps(build);
    for (size_t index = 0; index < scene->textures.count; index++) {
        if (scene->textures.items[index].kind != TEXTURE_IMAGE) {
            build->lookups[index] = lookup_of_graph(build, &scene->textures.items[index]);
        } else if (!plan_image_lookup(build, index, error)) {
            return false;
        }
        *features |= build->lookups[index].flags & LOOKUP_NEEDS_GRAPH ? FEATURE_TEXTURE_GRAPHS
                                                                      : FEATURE_IMAGE_TEXTURES;
    }
    return true;
}

static bool is_large(const PreparedImage *prepared) {
    return prepared->source.has_levels || image_pixel_count(prepared->source.image) >= LARGE_IMAGE_PIXELS;
}

static bool prepare_image(const TextureBuild *build, const PreparedImage *prepared, ThreadPool *threads,
                          Error *error) {
    const TexelTarget target = {
        .grids = &build->grids.items[prepared->first_grid],
        .level_count = prepared->level_count,
        .pool = prepared->source.has_levels ? build->level_texels : build->image_texels,
    };
    return texels_prepare(&prepared->source, &target, threads, error);
}

static bool prepare_image_if_small(void *context, size_t index, Error *error) {
    const TextureBuild *build = context;
    return is_large(&build->images.items[index]) ||
           prepare_image(build, &build->images.items[index], NULL, error);
}

static bool prepare_images(TextureBuild *build, ThreadPool *threads, Error *error) {
    for (size_t index = 0; index < build->images.count; index++) {
        const PreparedImage *prepared = &build->images.items[index];
        if (is_large(prepared) && !prepare_image(build, prepared, threads, error)) {
            return false;
        }
    }
    return parallel_try(threads, build->images.count, prepare_image_if_small, build, error);
}

static bool add_byte_values(CompiledScene *compiled, Error *error) {
    float *values =
        compiled_add_table(compiled, &compiled->tables.textures.byte_values, 2 * 256, sizeof *values, error);
    for (int byte = 0; values && byte < 256; byte++) {
        values[byte] = (float)byte / 255;
        values[256 + byte] = srgb_decode(values[byte]);
    }
    return values != NULL;
}

static bool add_texels(CompiledScene *compiled, TextureBuild *build, ThreadPool *threads, Error *error) {
    TextureTables *tables = &compiled->tables.textures;
    TexelGrid *grids = compiled_add_table(compiled, &tables->grids, build->grids.count, sizeof *grids, error);
    if (!grids) {
        return false;
    }
    for (size_t index = 0; index < build->grids.count; index++) {
        grids[index] = build->grids.items[index];
    }
    build->image_texels =
        compiled_add_table(compiled, &tables->image_texels, build->image_blocks, TEXEL_BLOCK_SIZE, error);
    if (!build->image_texels) {
        return false;
    }
    build->level_texels =
        compiled_add_table(compiled, &tables->level_texels, build->level_blocks, TEXEL_BLOCK_SIZE, error);
    return build->level_texels && prepare_images(build, threads, error);
}

bool compile_textures(CompiledScene *compiled, ThreadPool *threads, Error *error) {
    const Scene *scene = compiled->scene;
    TextureTables *tables = &compiled->tables.textures;
    const size_t count = scene->textures.count;
    tables->vertex_color_count = (uint32_t)scene->vertex_colors.count;
    TextureBuild build = {.scene = scene};
    build.lookups = compiled_add_table(compiled, &tables->lookups, count, sizeof *build.lookups, error);
    build.is_bump = build.lookups ? memory_allocate(count, sizeof *build.is_bump, error) : NULL;
    build.latest = build.is_bump ? memory_allocate(scene->images.count, sizeof *build.latest, error) : NULL;
    const bool succeeded =
        build.latest && plan_lookups(&build, &compiled->tables.features, error) &&
        add_texels(compiled, &build, threads, error) && add_byte_values(compiled, error) &&
        compiled_borrow(compiled, &tables->textures, scene->textures.items, count * sizeof(Texture), error);
    free(build.is_bump);
    free(build.latest);
    free(build.images.items);
    free(build.grids.items);
    return succeeded;
}
