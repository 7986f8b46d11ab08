/* The whole model of an .assets file: docs/formats/assets.md. It describes the chunks that the file has. */
#include <math.h>
#include <stdlib.h>

#include "assets.h"

#define TAKE(type, count) ((const type *)take(&whole.rest, count, sizeof(type), "Truncated"))
#define LIST(key) for (uint32_t left = open_list(key); next_in_list(&left);)

typedef enum { INDICES, JOINTS, FLOATS } numbers;

typedef struct {
    uint32_t count, greatest;
    bool is_in_order;
} stream;

static struct {
    bytes file, rest;
    uint32_t counts[TABLES];
    uint64_t bytes_used;
    /* For each mesh, the joints that it needs; for each skin, those that it has; for each node, its parent. */
    uint32_t *kept[TABLES];
} whole;

static uint32_t take_word(void) {
    uint32_t value;
    memcpy(&value, TAKE(uint8_t, 4), 4);
    return value;
}

static uint8_t take_code(uint8_t first, uint8_t last) {
    uint8_t value = *TAKE(uint8_t, 1);
    check(value >= first && value <= last, "BadCode");
    return value;
}

static uint8_t code(const char *key, uint8_t first, uint8_t last) {
    uint8_t value = take_code(first, last);
    json_number(key, value);
    return value;
}

static uint32_t open_list(const char *key) {
    json_open(key, '[');
    return take_word();
}

static bool next_in_list(uint32_t *left) {
    if (*left == 0) json_close(']');
    return (*left)-- > 0;
}

/* Takes the flag before an optional value. */
static bool is_there(const char *key) {
    if (take_code(0, 1)) return true;
    json_null(key);
    return false;
}

static void text(const char *key) {
    uint32_t length = take_word();
    const uint8_t *at = TAKE(uint8_t, length);
    check(utf8_length(at, length) == length, "BadName");
    json_text(key, at, length);
}

static void name_and_extras(void) {
    text("name");
    text("extras");
}

static float float_at(const uint8_t *at) {
    float value;
    memcpy(&value, at, 4);
    return value;
}

static void real(const char *key) { json_float(key, float_at(TAKE(uint8_t, 4))); }

static void reals(const char *key, uint32_t count) {
    json_open(key, '[');
    while (count-- > 0) real(NULL);
    json_close(']');
}

static void columns(const char *key, uint32_t count, uint32_t rows) {
    json_open(key, '[');
    while (count-- > 0) reals(NULL, rows);
    json_close(']');
}

static uint32_t reference(const char *key, table target) {
    uint32_t index = take_word();
    check(index < whole.counts[target], "BadReference");
    json_number(key, index);
    return index;
}

static uint32_t optional(const char *key, table target) { return is_there(key) ? reference(key, target) : ASSETS_NONE; }

/* `first` is added to each index before the greatest is found. */
static stream describe_stream(const char *key, numbers kind, uint32_t width, uint32_t first) {
    const assets_stream *s = TAKE(assets_stream, 1);
    uint32_t size = kind == JOINTS ? 2 : 4;
    stream found = {s->count, 0, true};
    if (s->count > 0) {
        check(s->encoding == 0, "UnsupportedVersion");
        uint64_t span = (uint64_t)(s->count - 1) * s->stride + (uint64_t)size * width;
        check(s->stride >= size * width && holds_range(whole.file, s->offset, span), "BadRange");
    }
    whole.bytes_used += (uint64_t)s->count * size * width;
    check(whole.bytes_used <= 64 * whole.file.size || whole.bytes_used <= 1u << 24, "LimitExceeded");

    json_open(key, '[');
    for (uint64_t i = 0; i < s->count; i++) {
        const uint8_t *at = whole.file.at + s->offset + i * s->stride;
        if (width > 1) json_open(NULL, '[');
        for (uint32_t n = 0; n < width; n++, at += size) {
            uint32_t value = 0;
            memcpy(&value, at, size);
            if (kind == INDICES) value -= s->base;
            if (value + first > found.greatest) found.greatest = value + first;
            kind == FLOATS ? json_float(NULL, float_at(at)) : json_number(NULL, value);
            if (kind == FLOATS) found.is_in_order &= isfinite(float_at(at)) && (i == 0 || float_at(at) >= float_at(at - s->stride));
        }
        if (width > 1) json_close(']');
    }
    json_close(']');
    return found;
}

static void attribute(const char *key, uint32_t width, uint32_t vertices) {
    uint32_t count = describe_stream(key, FLOATS, width, 0).count;
    check(count == 0 || count == vertices, "BadRange");
}

static void next_image(uint32_t index) {
    (void)index;
    text("name");
    json_hex("hash", TAKE(uint8_t, 16), 16);
    row_pitch rule = (row_pitch)take_code(VULKAN, TIGHT);
    const assets_pixels *pixels = TAKE(assets_pixels, 1);
    describe_pixels(pixels, TAKE(assets_mip, pixels->level_count), whole.file, rule);
    whole.bytes_used += pixels->data_size;
}

static void next_texture(uint32_t index) {
    (void)index;
    optional("image", IMAGES);
    code("min_filter", 0, ASSETS_FILTER_LINEAR);
    code("mag_filter", 0, ASSETS_FILTER_LINEAR);
    code("address_u", 0, ASSETS_ADDRESS_CLAMP_TO_BORDER);
    code("address_v", 0, ASSETS_ADDRESS_CLAMP_TO_BORDER);
}

static void slot(const char *key) {
    json_open(key, '{');
    optional("texture", TEXTURES);
    json_number("uv_set", take_word());
    columns("transform", 3, 2);
    json_close('}');
}

static void next_extension(void) {
    json_open(NULL, '{');
    text("name");
    LIST("factors") {
        json_open(NULL, '{');
        text("name");
        reals("values", take_word());
        json_close('}');
    }
    LIST("slots") {
        json_open(NULL, '{');
        text("name");
        slot("slot");
        json_close('}');
    }
    json_close('}');
}

static void next_material(uint32_t index) {
    (void)index;
    name_and_extras();
    code("cull_mode", 0, ASSETS_CULL_BACK);
    json_open("alpha_mode", '{');
    if (code("code", 0, 2) == 1) real("cutoff");
    json_close('}');
    code("unlit", 0, 1);
    reals("base_color", 4);
    slot("base_color_slot");
    real("metallic");
    slot("metallic_slot");
    real("roughness");
    slot("roughness_slot");
    reals("emissive", 3);
    real("emissive_strength");
    slot("emissive_slot");
    real("normal_scale");
    slot("normal_slot");
    real("occlusion_strength");
    slot("occlusion_slot");
    LIST("extensions") next_extension();
}

/* Adds to the mesh's vertices, and raises the numbers of vertices and joints that it needs. */
static void next_surface(uint32_t targets, uint64_t *all_vertices, uint64_t *needed, uint32_t *joints) {
    optional("material", MATERIALS);
    stream indices = describe_stream("indices", INDICES, 1, (uint32_t)*all_vertices);
    check(indices.count % 3 == 0, "BadRange");
    if (indices.count > 0 && indices.greatest >= *needed) *needed = (uint64_t)indices.greatest + 1;
    uint32_t vertices = describe_stream("positions", FLOATS, 3, 0).count;
    *all_vertices += vertices;
    attribute("normals", 3, vertices);
    attribute("tangents", 4, vertices);
    attribute("colors", 4, vertices);
    LIST("uv_sets") attribute(NULL, 2, vertices);
    LIST("influences") {
        json_open(NULL, '{');
        stream set = describe_stream("joints", JOINTS, 4, 0);
        check(set.count == vertices && describe_stream("weights", FLOATS, 4, 0).count == vertices, "BadRange");
        if (set.count > 0 && set.greatest >= *joints) *joints = set.greatest + 1;
        json_close('}');
    }
    LIST("targets") {
        check(targets-- > 0, "BadRange");
        json_open(NULL, '{');
        attribute("positions", 3, vertices);
        attribute("normals", 3, vertices);
        attribute("tangents", 3, vertices);
        json_close('}');
    }
}

static void next_mesh(uint32_t index) {
    uint64_t vertices = 0, needed = 0;
    name_and_extras();
    uint32_t targets = take_word();
    reals("weights", targets);
    LIST("target_names") text(NULL);
    LIST("surfaces") {
        json_open(NULL, '{');
        next_surface(targets, &vertices, &needed, &whole.kept[MESHES][index]);
        json_close('}');
    }
    check(needed <= vertices, "BadIndex");
}

static void next_skin(uint32_t index) {
    text("name");
    LIST("joints") {
        json_open(NULL, '{');
        reference("node", NODES);
        columns("inverse_bind", 4, 4);
        json_close('}');
        whole.kept[SKINS][index]++;
    }
}

static void next_node(uint32_t index) {
    name_and_extras();
    code("visible", 0, 1);
    columns("transform", 4, 4);
    if (is_there("trs")) {
        json_open("trs", '{');
        reals("translation", 3);
        reals("rotation", 4);
        reals("scale", 3);
        json_close('}');
    }
    uint32_t mesh = optional("mesh", MESHES), skin = optional("skin", SKINS);
    check(mesh == ASSETS_NONE || skin == ASSETS_NONE || whole.kept[MESHES][mesh] <= whole.kept[SKINS][skin], "BadIndex");
    optional("light", LIGHTS);
    optional("camera", CAMERAS);
    reals("weights", take_word());
    /* Parents are kept plus one, so that 0 is none. */
    uint32_t *parents = whole.kept[NODES];
    LIST("children") {
        uint32_t child = reference(NULL, NODES);
        check(parents[child] == 0, "BadHierarchy");
        for (uint32_t above = index + 1; above > 0; above = parents[above - 1]) check(above != child + 1, "BadHierarchy");
        parents[child] = index + 1;
    }
}

static void next_light(uint32_t index) {
    (void)index;
    name_and_extras();
    reals("color", 3);
    real("intensity");
    if (is_there("range")) real("range");
    json_open("kind", '{');
    if (code("code", 0, 2) == 2) {
        real("inner_angle");
        real("outer_angle");
    }
    json_close('}');
}

static void next_camera(uint32_t index) {
    (void)index;
    name_and_extras();
    json_open("projection", '{');
    bool is_orthographic = code("code", 0, 1);
    real(is_orthographic ? "half_width" : "y_fov");
    if (is_orthographic || is_there("aspect")) real(is_orthographic ? "half_height" : "aspect");
    real("near");
    if (is_orthographic || is_there("far")) real("far");
    json_close('}');
}

static void next_clip(uint32_t index) {
    enum { CUBIC = 2, WEIGHTS = 4 };
    static const uint32_t widths[] = {0, 3, 4, 3, 1};
    (void)index;
    name_and_extras();
    LIST("tracks") {
        json_open(NULL, '{');
        reference("node", NODES);
        bool is_cubic = code("curve", 0, CUBIC) == CUBIC, is_relative = code("relative", 0, 1);
        stream times = describe_stream("times", FLOATS, 1, 0);
        uint8_t kind = code("kind", ASSETS_TRACK_TRANSLATION, WEIGHTS);
        uint64_t keys = describe_stream("keys", FLOATS, widths[kind], 0).count;
        uint64_t values = (uint64_t)times.count * (is_cubic ? 3 : 1);
        check(values > 0 && times.is_in_order && !(is_cubic && is_relative), "BadTrack");
        check(kind == WEIGHTS ? keys > 0 && keys % values == 0 : keys == values, "BadTrack");
        json_close('}');
    }
}

/* Meshes and skins come before the nodes that are checked against them. */
static const struct {
    const char *tag, *key;
    void (*next)(uint32_t index);
} tables[TABLES] = {
    [SCENE] = {"SCEN", "scene", NULL},
    [IMAGES] = {"IMGS", "images", next_image},
    [TEXTURES] = {"TEXS", "textures", next_texture},
    [MATERIALS] = {"MATS", "materials", next_material},
    [MESHES] = {"MESH", "meshes", next_mesh},
    [SKINS] = {"SKIN", "skins", next_skin},
    [NODES] = {"NODE", "nodes", next_node},
    [LIGHTS] = {"LITE", "lights", next_light},
    [CAMERAS] = {"CAMS", "cameras", next_camera},
    [CLIPS] = {"CLIP", "clips", next_clip},
};

static void describe_table(table which, bytes content) {
    whole.rest = content;
    if (which == SCENE) {
        json_open(tables[which].key, '{');
        name_and_extras();
        json_close('}');
    } else {
        uint32_t index = 0;
        LIST(tables[which].key) {
            json_open(NULL, '{');
            tables[which].next(index++);
            json_close('}');
        }
    }
    check(whole.rest.size == 0, "BadTail");
}

static void find_tables(bytes chunks, bytes contents[TABLES]) {
    while (chunks.size > 0) {
        const assets_chunk *chunk = take(&chunks, 1, sizeof *chunk, "BadTail");
        bytes content = {take(&chunks, chunk->len, 1, "BadTail"), chunk->len};
        for (table which = SCENE; which < TABLES; which++) {
            if (memcmp(chunk->tag, tables[which].tag, 4) != 0) continue;
            contents[which] = whole.rest = content;
            whole.counts[which] = which == SCENE ? 0 : take_word();
            check(whole.counts[which] <= content.size, "Truncated");
        }
    }
}

void describe_whole(bytes file, bytes room, const uint32_t lysa_counts[TABLES]) {
    check(room.size >= sizeof(assets_trailer), "BadTail");
    const assets_trailer *trailer = (const void *)(room.at + room.size - sizeof *trailer);
    uint64_t length = trailer->tail_len;
    check(memcmp(trailer->magic, ASSETS_TRAILER_MAGIC, 8) == 0 && length % 16 == 0, "BadTail");
    check(length <= room.size && length >= sizeof *trailer && trailer->chunks_len <= length - sizeof *trailer, "BadTail");
    bytes chunks = {(const uint8_t *)trailer - trailer->chunks_len, trailer->chunks_len}, contents[TABLES] = {{NULL, 0}};

    whole.file = file;
    whole.bytes_used = 0;
    memcpy(whole.counts, lysa_counts, sizeof whole.counts);
    find_tables(chunks, contents);
    for (table which = SCENE; which < TABLES; which++) {
        free(whole.kept[which]);
        whole.kept[which] = calloc((size_t)whole.counts[which] + 1, sizeof(uint32_t));
        if (!whole.kept[which]) abort();
    }
    json_open("whole", '{');
    for (table which = SCENE; which < TABLES; which++) {
        if (contents[which].at) describe_table(which, contents[which]);
    }
    json_close('}');
    check(crc32(0, chunks.at, chunks.size) == trailer->checksum, "BadTail");
}
