/* docs/formats/assets.md. One pass finds the parts of the file, and a second checks and describes them. */
#include "assets.h"

#include <math.h>
#include <stdlib.h>

#define TAKE(type, count) ((const type *)take(&pack.rest, count, sizeof(type), "Truncated"))

/* Buffers may lie at any address. */
#pragma pack(push, 1)
typedef struct {
    uint32_t value;
} word;
typedef struct {
    float value;
} real;
typedef struct {
    float xyzw[4];
} vector;
#pragma pack(pop)

typedef struct {
    const uint8_t *name;
    uint32_t mesh, child_count;
    const vector *transform;
    const word *children;
    uint32_t parent;
} node;

enum { POSITIONS, NORMALS, UVS, TANGENTS };

static struct {
    const assets_header *header;
    row_pitch pitch;
    bool has_wide_nodes;
    bytes records, rest, keys, image_data;
    uint64_t key_count, records_end, elements_used, image_sum, image_end;
    node *nodes;
    const word *indices;
    const vector *vectors[4];
    uint32_t index_count, vector_counts[4];
} pack;

static node take_node(void) {
    node n;
    if (pack.has_wide_nodes) {
        const assets_wide_node *r = TAKE(assets_wide_node, 1);
        n = (node){r->name, r->mesh, r->child_count, (const void *)r->transform, NULL, ASSETS_NONE};
    } else {
        const assets_node *r = TAKE(assets_node, 1);
        n = (node){r->name, r->mesh, r->child_count, (const void *)r->transform, NULL, ASSETS_NONE};
    }
    n.children = TAKE(word, n.child_count);
    return n;
}

static void skip_records(bytes file) {
    const assets_header *h = pack.header;
    pack.rest = pack.records;
    for (uint32_t i = 0; i < h->image_count; i++) TAKE(assets_mip, TAKE(assets_image, 1)->level_count);
    TAKE(assets_texture, h->texture_count);
    TAKE(assets_material, h->material_count);
    for (uint32_t i = 0; i < h->mesh_count; i++) {
        for (uint32_t left = TAKE(assets_mesh, 1)->surface_count; left > 0; left--) {
            TAKE(assets_range, TAKE(assets_surface, 1)->uv_set_count);
        }
    }
    check(h->node_count <= pack.rest.size / sizeof(assets_node), "Truncated");
    free(pack.nodes);
    pack.nodes = calloc((size_t)h->node_count + 1, sizeof(node));
    if (!pack.nodes) abort();
    for (uint32_t i = 0; i < h->node_count; i++) pack.nodes[i] = take_node();
    pack.key_count = 0;
    for (uint32_t i = 0; i < h->clip_count; i++) {
        for (uint32_t left = TAKE(assets_clip, 1)->track_count; left > 0; left--) {
            pack.key_count += TAKE(assets_track, 1)->key_count;
        }
    }
    pack.records_end = file.size - pack.rest.size;
}

static void find_parts(bytes file) {
    skip_records(file);
    pack.index_count = TAKE(word, 1)->value;
    pack.indices = TAKE(word, pack.index_count);
    for (int buffer = POSITIONS; buffer <= TANGENTS; buffer++) {
        pack.vector_counts[buffer] = TAKE(word, 1)->value;
        pack.vectors[buffer] = TAKE(vector, pack.vector_counts[buffer]);
    }
    pack.keys = pack.rest;
    take(&pack.rest, pack.key_count, sizeof(real) + sizeof(vector), "Truncated");
    pack.image_data = pack.rest;
    pack.rest = pack.records;
    pack.elements_used = pack.image_sum = pack.image_end = 0;
}

static void describe_name(const uint8_t name[64]) {
    json_text("name", name, utf8_length(name, text_length(name, 64, "BadName")));
}

static void describe_code(const char *key, uint32_t code, uint32_t first, uint32_t last) {
    check(code >= first && code <= last, "BadCode");
    json_number(key, code);
}

static void describe_reference(const char *key, uint32_t index, uint32_t count) {
    check(index < count || index == ASSETS_NONE, "BadReference");
    index < count ? json_number(key, index) : json_null(key);
}

static void describe_vector(const char *key, const void *stored, int width) {
    json_open(key, '[');
    for (int i = 0; i < width; i++) json_float(NULL, ((const vector *)stored)->xyzw[i]);
    json_close(']');
}

static void describe_vectors(const char *key, const void *stored, uint32_t count, int width) {
    json_open(key, '[');
    for (uint32_t i = 0; i < count; i++) describe_vector(NULL, (const vector *)stored + i, width);
    json_close(']');
}

static void describe_each(const char *key, uint32_t count, void (*describe)(void)) {
    json_open(key, '[');
    while (count-- > 0) {
        json_open(NULL, '{');
        describe();
        json_close('}');
    }
    json_close(']');
}

static void next_image(void) {
    const assets_image *image = TAKE(assets_image, 1);
    describe_name(image->name);
    describe_pixels((const void *)&image->format, TAKE(assets_mip, image->level_count), pack.image_data, pack.pitch);
    uint64_t end = image->data_offset + image->data_size;
    pack.image_sum += image->data_size;
    if (end > pack.image_end) pack.image_end = end;
}

static void next_texture(void) {
    const assets_texture *t = TAKE(assets_texture, 1);
    describe_reference("image", t->image, pack.header->image_count);
    describe_code("min_filter", t->min_filter, 0, ASSETS_FILTER_LINEAR);
    describe_code("mag_filter", t->mag_filter, 0, ASSETS_FILTER_LINEAR);
    describe_code("address_u", t->address_u, 0, ASSETS_ADDRESS_CLAMP_TO_BORDER);
    describe_code("address_v", t->address_v, 0, ASSETS_ADDRESS_CLAMP_TO_BORDER);
}

static void describe_slot(const char *key, const assets_slot *slot) {
    json_open(key, '{');
    describe_reference("texture", slot->texture, pack.header->texture_count);
    json_number("uv_set", slot->uv_set);
    describe_vectors("transform", slot->transform, 3, 2);
    json_close('}');
}

static void next_material(void) {
    const assets_material *m = TAKE(assets_material, 1);
    describe_name(m->name);
    describe_code("cull_mode", m->cull_mode, 0, ASSETS_CULL_BACK);
    json_number("transparency", m->transparency != ASSETS_TRANSPARENCY_OPAQUE);
    json_float("alpha_scissor", m->alpha_scissor);
    describe_vector("albedo", m->albedo, 4);
    describe_slot("albedo_slot", &m->albedo_slot);
    json_float("metallic", m->metallic);
    describe_slot("metallic_slot", &m->metallic_slot);
    json_float("roughness", m->roughness);
    describe_slot("roughness_slot", &m->roughness_slot);
    describe_vector("emissive", m->emissive, 3);
    json_float("emissive_strength", m->emissive_strength);
    describe_slot("emissive_slot", &m->emissive_slot);
    describe_slot("normal_slot", &m->normal_slot);
    json_float("normal_scale", m->normal_scale);
}

/* Where a checked range starts. An empty one may say anything. */
static uint32_t first_of(assets_range range, uint32_t stored) {
    check(range.count == 0 || (uint64_t)range.first + range.count <= stored, "BadRange");
    return range.count ? range.first : 0;
}

static void describe_attribute(const char *key, int buffer, assets_range range, uint32_t most, int width) {
    check(range.count <= most, "BadRange");
    describe_vectors(key, pack.vectors[buffer] + first_of(range, pack.vector_counts[buffer]), range.count, width);
}

/* Adds to the mesh's vertices, and raises the number that its indices need. */
static void next_surface(uint64_t *vertices, uint64_t *needed) {
    const assets_surface *s = TAKE(assets_surface, 1);
    describe_reference("material", s->material, pack.header->material_count);
    const word *indices = pack.indices + first_of(s->indices, pack.index_count);
    uint32_t count = s->positions.count;
    check(s->indices.count % 3 == 0, "BadRange");
    describe_attribute("positions", POSITIONS, s->positions, count, 3);
    describe_attribute("normals", NORMALS, s->normals, count, 3);
    describe_attribute("tangents", TANGENTS, s->tangents, count, 4);
    json_open("uv_sets", '[');
    for (uint32_t i = 0; i < s->uv_set_count; i++) describe_attribute(NULL, UVS, *TAKE(assets_range, 1), count, 2);
    json_close(']');
    *vertices += count;

    uint64_t stored = (uint64_t)pack.index_count + pack.vector_counts[POSITIONS];
    pack.elements_used += (uint64_t)s->indices.count + count;
    check(pack.elements_used <= 64 * stored || pack.elements_used <= 1u << 24, "LimitExceeded");
    json_open("indices", '[');
    for (uint32_t i = 0; i < s->indices.count; i++) {
        if (indices[i].value >= *needed) *needed = (uint64_t)indices[i].value + 1;
        json_number(NULL, indices[i].value);
    }
    json_close(']');
}

static void next_mesh(void) {
    const assets_mesh *mesh = TAKE(assets_mesh, 1);
    uint64_t vertices = 0, needed = 0;
    describe_name(mesh->name);
    json_open("surfaces", '[');
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        json_open(NULL, '{');
        next_surface(&vertices, &needed);
        json_close('}');
    }
    json_close(']');
    check(needed <= vertices, "BadIndex");
}

static void next_node(void) {
    node n = take_node();
    describe_name(n.name);
    describe_reference("mesh", n.mesh, pack.header->mesh_count);
    describe_vectors("transform", n.transform, 4, 4);
    json_open("children", '[');
    for (uint32_t i = 0; i < n.child_count; i++) {
        check(n.children[i].value < pack.header->node_count, "BadReference");
        json_number(NULL, n.children[i].value);
    }
    json_close(']');
}

static void check_hierarchy(void) {
    uint32_t count = pack.header->node_count;
    for (uint32_t parent = 0; parent < count; parent++) {
        for (uint32_t i = 0; i < pack.nodes[parent].child_count; i++) {
            node *child = &pack.nodes[pack.nodes[parent].children[i].value];
            check(child->parent == ASSETS_NONE, "BadHierarchy");
            child->parent = parent;
        }
    }
    for (uint32_t start = 0; start < count; start++) {
        uint32_t depth = 0;
        for (uint32_t at = start; at != ASSETS_NONE; at = pack.nodes[at].parent) check(depth++ < count, "BadHierarchy");
    }
}

/* Key rule 1. */
static vector decode_key(vector key, uint32_t kind, const vector matrix[4]) {
    double m[3][3], determinant = 0;
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] = matrix[i / 3].xyzw[i % 3];
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += m[0][i] * (m[1][j] * m[2][k] - m[1][k] * m[2][j]);
    }
    for (int i = 0; i < 3; i++) {
        float scale = (float)sqrt(m[i][0] * m[i][0] + m[i][1] * m[i][1] + m[i][2] * m[i][2]);
        if (kind == ASSETS_TRACK_TRANSLATION) key.xyzw[i] += matrix[3].xyzw[i];
        if (kind == ASSETS_TRACK_SCALE) key.xyzw[i] += (i == 0 && determinant < 0 ? -scale : scale) - 1;
    }
    key.xyzw[3] = kind == ASSETS_TRACK_ROTATION ? key.xyzw[3] + 1 : 0;
    return key;
}

static void next_track(void) {
    const assets_track *t = TAKE(assets_track, 1);
    const real *times = take(&pack.keys, t->key_count, sizeof *times, "Truncated");
    const vector *keys = take(&pack.keys, t->key_count, sizeof *keys, "Truncated");
    check(t->key_count > 0, "BadTrack");
    check(t->node < pack.header->node_count, "BadReference");
    json_number("node", t->node);
    describe_code("kind", t->kind, ASSETS_TRACK_TRANSLATION, ASSETS_TRACK_SCALE);
    describe_code("interpolation", t->interpolation, 0, ASSETS_INTERPOLATION_STEP);
    json_open("times", '[');
    for (uint32_t i = 0; i < t->key_count; i++) {
        check(isfinite(times[i].value) && (i == 0 || times[i].value >= times[i - 1].value), "BadTrack");
        json_float(NULL, times[i].value);
    }
    json_close(']');
    describe_vectors("keys", keys, t->key_count, 4);
    json_open("values", '[');
    for (uint32_t i = 0; i < t->key_count; i++) {
        vector value = decode_key(keys[i], t->kind, pack.nodes[t->node].transform);
        describe_vector(NULL, &value, 4);
    }
    json_close(']');
}

static void next_clip(void) {
    const assets_clip *clip = TAKE(assets_clip, 1);
    describe_name(clip->name);
    describe_each("tracks", clip->track_count, next_track);
}

static void describe_file(bytes file) {
    const assets_header *h = pack.header;
    find_parts(file);
    json_open(NULL, '{');
    json_number("node_size", pack.has_wide_nodes ? sizeof(assets_wide_node) : sizeof(assets_node));
    describe_each("images", h->image_count, next_image);
    describe_each("textures", h->texture_count, next_texture);
    describe_each("materials", h->material_count, next_material);
    describe_each("meshes", h->mesh_count, next_mesh);
    describe_each("nodes", h->node_count, next_node);
    describe_each("clips", h->clip_count, next_clip);
    if (pack.pitch != UNTAGGED && h->has_tail) {
        const uint32_t counts[TABLES] = {[IMAGES] = h->image_count, [TEXTURES] = h->texture_count, [MATERIALS] = h->material_count,
                                         [MESHES] = h->mesh_count,  [NODES] = h->node_count,       [CLIPS] = h->clip_count};
        bytes tangents = {(const void *)pack.vectors[TANGENTS], pack.vector_counts[TANGENTS] * sizeof(vector)};
        describe_whole(file, tangents, counts);
    }
    json_close('}');
    check(pack.image_sum <= 64 * pack.image_data.size || pack.image_sum <= 1u << 24, "LimitExceeded");
    check(pack.image_data.size <= pack.image_sum || pack.image_data.size <= pack.image_end, "TrailingData");
    check_hierarchy();
}

static bool agrees_with_header(bytes file, bool has_wide_nodes) {
    pack.has_wide_nodes = has_wide_nodes;
    return !attempt(skip_records, file) && pack.records_end == pack.header->headers_size;
}

static void read_version_2(bytes file) {
    const uint32_t nothing[TABLES] = {0};
    check(file.size >= pack.header->headers_size, "Truncated");
    check(file.size == pack.header->headers_size, "TrailingData");
    json_open(NULL, '{');
    describe_whole(file, pack.records, nothing);
    json_close('}');
}

void read_assets(bytes file) {
    check(starts_like(file, ASSETS_MAGIC), "BadMagic");
    pack.rest = file;
    pack.header = TAKE(assets_header, 1);
    pack.records = pack.rest;
    if (pack.header->version == ASSETS_VERSION_2 && pack.header->has_tail == 1) {
        read_version_2(file);
        return;
    }
    check(pack.header->version == ASSETS_VERSION, "UnsupportedVersion");
    const uint8_t *tag = pack.header->tag;
    if (memcmp(tag, "RS", 2) == 0) {
        check(tag[2] == 1 && tag[3] >= VULKAN && tag[3] <= TIGHT, "UnsupportedVersion");
        pack.pitch = (row_pitch)tag[3];
    }

    bool is_likely_wide = !agrees_with_header(file, false) && agrees_with_header(file, true);
    pack.has_wide_nodes = is_likely_wide;
    const char *fault = attempt(describe_file, file);
    pack.has_wide_nodes = !is_likely_wide;
    check(!fault || !attempt(describe_file, file), fault);
}
