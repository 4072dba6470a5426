// A flat patch with a compiled material on it, and a catalogue of materials that reaches every model.
#include "tests/support/material_rig.h"

#include "import/rgl/measurement.h"
#include "kernels/material/bsdf.h"
#include "tests/support/testing.h"

static bool add_patch(Scene *scene, uint32_t material, Error *error) {
    const Vertex corners[] = {{.position = {0, 0, 0}}, {.position = {0, 1, 0}}, {.position = {-1, 1, 0}}};
    const Primitive triangle = {{0, 1, 2}, 0};
    Mesh mesh = mesh_default();
    mesh.material = material;
    mesh.primitive_count = 1;
    return ARRAY_PUSH(&scene->vertices, corners[0], error) &&
           ARRAY_PUSH(&scene->vertices, corners[1], error) &&
           ARRAY_PUSH(&scene->vertices, corners[2], error) &&
           ARRAY_PUSH(&scene->primitives, triangle, error) && ARRAY_PUSH(&scene->meshes, mesh, error);
}

static bool add_flat_texture(Scene *scene, float value, Error *error) {
    Texture texture = texture_default(TEXTURE_CHECKS_2D);
    texture.inputs[0] = texture.inputs[1] = constant_color(splat(value));
    return ARRAY_PUSH(&scene->textures, texture, error);
}

// Takes the scene over.
static void open_with(MaterialRig *rig, Scene start, const Material *materials, size_t count) {
    Error error;
    *rig = (MaterialRig){.scene = start, .material = (uint32_t)count - 1, .seed = 1};
    Scene *scene = &rig->scene;
    for (size_t index = 0; index < count; index++) {
        assert_succeeds(ARRAY_PUSH(&scene->materials, materials[index], &error), error);
    }
    assert_succeeds(add_patch(scene, rig->material, &error), error);
    assert_succeeds(add_flat_texture(scene, 1, &error) && add_flat_texture(scene, 4, &error), error);
    rig->compiled.scene = scene;
    rig->compiled.tables.geometry = (GeometryTables){.vertices = scene->vertices.items,
                                                     .primitives = scene->primitives.items,
                                                     .meshes = scene->meshes.items};
    assert_succeeds(compile_textures(&rig->compiled, NULL, &error), error);
    rig->compiled.tables.features = 0;
    assert_succeeds(compile_materials(&rig->compiled, NULL, &error), error);
}

void rig_open(MaterialRig *rig, const Material *materials, size_t count) {
    open_with(rig, scene_empty(), materials, count);
    rig->uv = make_vec2(0.5F, 0.7F);
}

void rig_open_measured(MaterialRig *rig, const char *path) {
    Scene scene = scene_empty();
    Bytes file;
    Error error;
    assert_succeeds(file_read(path, &file, &error) && measurement_add(&scene, &file, path, &error), error);
    free(file.data);
    Material material = material_default(MATERIAL_MEASURED);
    material.measurement = 0;
    material.color = constant_color(measurement_albedo(&scene, 0));
    open_with(rig, scene, &material, 1);
}

void rig_close(MaterialRig *rig) {
    compiled_free(&rig->compiled);
    scene_free(&rig->scene);
}

Vec2 rig_random_pair(MaterialRig *rig) {
    const float first = random_float(&rig->seed);
    return make_vec2(first, random_float(&rig->seed));
}

static Surface flat_patch(Vec3 lean) {
    const Vec3 up = {0, 0, 1};
    return (Surface){
        .geometric_normal = up, .shading_normal = normalize(add(up, lean)), .hit = {.instance = NONE}};
}

static Bsdf rig_bsdf(MaterialRig *rig, Vec3 outgoing) {
    static const Camera camera;
    const SceneTables *tables = &rig->compiled.tables;
    Surface surface = flat_patch(rig->lean);
    surface.uv = rig->uv;
    const uint32_t hash = hash_bits(float_bits(random_float(&rig->seed)));
    Finish finish = finish_at(tables, rig->material, &surface, rig->regularize, hash, BAND_OF_RGB);
    if (finish_needs_maps(&finish)) {
        finish_apply_maps(tables, &camera, &surface, &finish);
    }
    Bsdf bsdf;
    bsdf_prepare(tables, bsdf_family(&finish.record), &finish, &surface, outgoing, hash, &bsdf);
    return bsdf;
}

BsdfValue rig_evaluate(MaterialRig *rig, Vec3 outgoing, Vec3 incoming) {
    const Bsdf bsdf = rig_bsdf(rig, outgoing);
    return bsdf_evaluate(&rig->compiled.tables, &bsdf, incoming);
}

BsdfSample rig_sample(MaterialRig *rig, Vec3 outgoing, Vec2 sample) {
    const Bsdf bsdf = rig_bsdf(rig, outgoing);
    return bsdf_sample(&rig->compiled.tables, &bsdf, sample);
}

BsdfTraits rig_traits(MaterialRig *rig, Vec3 outgoing) {
    return rig_bsdf(rig, outgoing).traits;
}

bool rig_transmits(const MaterialRig *rig) {
    return rig->compiled.tables.materials.records[rig->material].flags & RECORD_TRANSMITS;
}

Vec3 rig_albedo(MaterialRig *rig, Vec3 outgoing, int samples_a_side) {
    const float step = 1 / (float)samples_a_side;
    Vec3 albedo = splat(0);
    for (int row = 0; row < samples_a_side; row++) {
        Vec3 row_sum = splat(0);
        for (int column = 0; column < samples_a_side; column++) {
            const Vec2 jitter = rig_random_pair(rig);
            const Vec2 pair = {minimum(((float)column + jitter.x) * step, ALMOST_ONE),
                               minimum(((float)row + jitter.y) * step, ALMOST_ONE)};
            const BsdfSample sample = rig_sample(rig, outgoing, pair);
            row_sum = add_scaled(row_sum, sample.weight, square(sample.relative_index));
        }
        albedo = add_scaled(albedo, row_sum, square(step));
    }
    return albedo;
}

Vec3 direction_from(float cosine, float turns) {
    const float sine = safe_sqrt(1 - square(cosine));
    return make_vec3(sine * cosf(2 * PI * turns), sine * sinf(2 * PI * turns), cosine);
}

Roughness even_roughness(float roughness) {
    return (Roughness){constant_float(roughness), constant_float(roughness)};
}

Material grey_material(MaterialKind kind, float grey, float roughness) {
    Material material = material_default(kind);
    material.color = constant_color(splat(grey));
    material.is_given_by_color = true;
    material.roughness = even_roughness(roughness);
    material.roughness_rule = ROUGHNESS_IS_ALPHA;
    return material;
}

Material coated_material(MaterialKind kind, float grey, float coat_roughness) {
    Material material = grey_material(kind, grey, 0);
    material.coat.roughness = even_roughness(coat_roughness);
    return material;
}

Material hair_material(Vec3 absorption, float along, float around) {
    Material material = material_default(MATERIAL_HAIR);
    material.fibre.absorption = constant_color(absorption);
    material.fibre.tilt = constant_float(2);
    material.index = 1.55F;
    material.roughness = (Roughness){constant_float(along), constant_float(around)};
    return material;
}

static Material *add_case(MaterialCatalogue *catalogue, const char *name, MaterialKind kind,
                          float roughness) {
    assert_true(catalogue->count < COUNT_OF(catalogue->items));
    MaterialCase *item = &catalogue->items[catalogue->count++];
    *item = (MaterialCase){.name = name, .material = grey_material(kind, 1, roughness)};
    item->material.color.value = make_vec3(1, 0.6F, 0.2F);
    item->may_exceed = kind == MATERIAL_UBER;
    return &item->material;
}

static void add_single_layers(MaterialCatalogue *catalogue) {
    add_case(catalogue, "diffuse", MATERIAL_DIFFUSE, 0);
    add_case(catalogue, "smooth conductor", MATERIAL_CONDUCTOR, 0);
    add_case(catalogue, "rough conductor", MATERIAL_CONDUCTOR, 0.3F);
    add_case(catalogue, "anisotropic conductor", MATERIAL_CONDUCTOR, 0.2F)->roughness.v.value = 0.7F;
    add_case(catalogue, "smooth dielectric", MATERIAL_DIELECTRIC, 0);
    add_case(catalogue, "rough dielectric", MATERIAL_DIELECTRIC, 0.4F);
    add_case(catalogue, "anisotropic dielectric", MATERIAL_DIELECTRIC, 0.4F)->roughness.u.value = 0.9F;
    add_case(catalogue, "tinted glass", MATERIAL_DIELECTRIC, 0.5F)->transmittance.value.y = 0.3F;
    add_case(catalogue, "thin dielectric", MATERIAL_THIN_DIELECTRIC, 0);
    add_case(catalogue, "mirror", MATERIAL_MIRROR, 0);
    add_case(catalogue, "substrate", MATERIAL_SUBSTRATE, 0.25F)->specular.value = splat(0.2F);
    Material *leaf = add_case(catalogue, "diffuse transmission", MATERIAL_DIFFUSE_TRANSMISSION, 0);
    leaf->transmittance.value = make_vec3(0, 0.4F, 0.5F);
    add_case(catalogue, "hair", MATERIAL_HAIR, 0.4F)->fibre.tilt.value = 3;
    add_case(catalogue, "plastic", MATERIAL_UBER, 0.3F)->index = 1 / 1.5F;
    Material *uber = add_case(catalogue, "uber", MATERIAL_UBER, 0.3F);
    uber->mirror.value = uber->transmittance.value = uber->opacity.value = splat(0.7F);
}

static Coat *add_walk(MaterialCatalogue *catalogue, const char *name, MaterialKind kind, float roughness,
                      float coat_roughness) {
    Coat *coat = &add_case(catalogue, name, kind, roughness)->coat;
    coat->roughness = even_roughness(coat_roughness);
    catalogue->items[catalogue->count - 1].walks = true;
    return coat;
}

static void make_scattering(Coat *coat) {
    coat->albedo.value = make_vec3(1, 0.8F, 0.5F);
    coat->thickness.value = 0.4F;
    coat->asymmetry.value = 0.4F;
}

static void add_coats(MaterialCatalogue *catalogue) {
    const MaterialKind diffuse = MATERIAL_COATED_DIFFUSE;
    const MaterialKind metal = MATERIAL_COATED_CONDUCTOR;
    add_case(catalogue, "smooth coat", diffuse, 0);
    add_case(catalogue, "rough coat", diffuse, 0)->coat.roughness = even_roughness(0.25F);
    add_walk(catalogue, "anisotropic coat", diffuse, 0, 0.2F)->roughness.v.value = 0.5F;
    add_walk(catalogue, "coat of low index", diffuse, 0, 0.3F)->index = 0.8F;
    add_walk(catalogue, "smooth coat on smooth metal", metal, 0, 0);
    add_walk(catalogue, "smooth coat on rough metal", metal, 0.3F, 0);
    add_walk(catalogue, "rough coat on smooth metal", metal, 0, 0.4F);
    add_walk(catalogue, "rough coat on rough metal", metal, 0.3F, 0.3F);
    make_scattering(add_walk(catalogue, "scattering under a rough coat", diffuse, 0, 0.3F));
    make_scattering(add_walk(catalogue, "scattering over a mirror", metal, 0, 0));
}

static void add_principled(MaterialCatalogue *catalogue) {
    const MaterialKind kind = MATERIAL_PRINCIPLED;
    add_case(catalogue, "glTF smooth", kind, 0)->transmission.value = 0.5F;
    add_case(catalogue, "glTF half metal", kind, 0.3F)->metallic.value = 0.5F;
    add_case(catalogue, "glTF thin wall", kind, 0.3F)->transmission.value = 0.7F;
    Material *solid = add_case(catalogue, "glTF solid", kind, 0.45F);
    solid->transmission.value = 1;
    solid->is_solid = true;
    Material *varnished = add_case(catalogue, "glTF clear coat", kind, 0);
    varnished->coat.weight.value = 1;
    varnished->coat.roughness = even_roughness(0.2F);
    Material *velvet = add_case(catalogue, "glTF sheen under a smooth coat", kind, 0.5F);
    velvet->sheen.value = make_vec3(0.9F, 0.5F, 0.5F);
    velvet->sheen_roughness.value = velvet->coat.weight.value = 0.6F;
}

static void add_principled_extras(MaterialCatalogue *catalogue) {
    const MaterialKind kind = MATERIAL_PRINCIPLED;
    Material *brushed = add_case(catalogue, "glTF anisotropy", kind, 0.2F);
    brushed->metallic.value = 0.8F;
    brushed->anisotropy = (Anisotropy){constant_float(0.7F), NONE, {0.8F, 0.6F}};
    Material *oily = add_case(catalogue, "glTF iridescence", kind, 0.3F);
    oily->metallic.value = 0.4F;
    oily->iridescence.weight.value = 0.9F;
    Material *bubble = add_case(catalogue, "glTF iridescent thin wall", kind, 0);
    bubble->transmission.value = bubble->iridescence.weight.value = 1;
    bubble->iridescence.index = 1.8F;
    Material *leaf = add_case(catalogue, "glTF diffuse transmission", kind, 0.4F);
    leaf->diffuse_transmission.value = 0.4F;
    leaf->transmittance.value = make_vec3(0.5F, 1, 0.1F);
}

MaterialCatalogue material_catalogue(void) {
    MaterialCatalogue catalogue = {.count = 0};
    add_single_layers(&catalogue);
    add_coats(&catalogue);
    add_principled(&catalogue);
    add_principled_extras(&catalogue);
    return catalogue;
}
