/* docs/formats/skap.md */
#include "reader.h"

enum { RGBA8 = 7 };
typedef enum { IMAGE, SOUND, MODEL, SHADER, MUSIC } kind;

typedef struct {
    const skap_header *header;
    const skap_image_record *images;
    const skap_audio_record *sounds;
    const skap_block_record *others;
    uint64_t count;
} tables;

/* One record of any table. `size` leaves out an image's filler, which `stored` counts. */
typedef struct {
    kind kind;
    const uint8_t *name;
    uint64_t offset, size, stored;
    uint32_t fields[4];
} entry;

static tables pack;

static entry image_entry(const skap_image_record *r) {
    static const uint8_t pixel_bytes[] = {0, 1, 2, 2, 3, 2, 2, 4, 4, 12, 16, 2, 6, 8};
    check(r->size_in_words <= UINT64_MAX / 4, "BadImage");
    uint64_t stored = r->size_in_words * 4, size = stored, pixels = (uint64_t)r->width * r->height;
    uint64_t each = r->format < sizeof pixel_bytes ? pixel_bytes[r->format] : 0;
    if (each > 0) {
        check(pixels <= stored / each, "BadImage");
        if (r->mip_count <= 1) size = pixels * each;
        check(r->format != RGBA8 || size == stored, "BadImage");
    }
    return (entry){IMAGE, r->name, r->offset, size, stored, {r->width, r->height, r->mip_count, r->format}};
}

static entry sound_entry(const skap_audio_record *r) {
    uint32_t bits = r->bits_per_sample;
    check(r->sample_rate > 0 && r->channels > 0 && (bits == 8 || bits == 16 || bits == 32), "BadSound");
    uint64_t frame = (uint64_t)r->channels * bits / 8;
    check(r->size % frame == 0 && r->size / frame == r->frame_count, "BadSound");
    return (entry){SOUND, r->name, r->offset, r->size, r->size, {r->frame_count, r->sample_rate, bits, r->channels}};
}

static entry other_entry(const skap_block_record *r) {
    check(r->kind >= SKAP_KIND_MODEL && r->kind <= SKAP_KIND_MUSIC, "UnknownKind");
    return (entry){(kind)(MODEL + r->kind - SKAP_KIND_MODEL), r->name, r->offset, r->size, r->size, {0}};
}

static entry entry_at(uint64_t i) {
    uint64_t images = pack.header->image_count, sounds = pack.header->audio_count;
    entry e = i < images            ? image_entry(&pack.images[i])
              : i < images + sounds ? sound_entry(&pack.sounds[i - images])
                                    : other_entry(&pack.others[i - images - sounds]);
    check(is_name(e.name, sizeof pack.images->name), "BadName");
    return e;
}

static uint64_t first_blob(void) {
    uint64_t first = UINT64_MAX;
    for (uint64_t i = 0; i < pack.count; i++) {
        uint64_t offset = entry_at(i).offset;
        if (offset < first) first = offset;
    }
    return first;
}

static void find_tables(bytes file) {
    bytes rest = {file.at + sizeof(skap_header), file.size - sizeof(skap_header)};
    pack.images = take(&rest, pack.header->image_count, sizeof *pack.images, "Truncated");
    pack.sounds = take(&rest, pack.header->audio_count, sizeof *pack.sounds, "Truncated");
    pack.count = pack.header->image_count + pack.header->audio_count;

    bool has_gap = first_blob() > file.size - rest.size;
    if (has_gap && rest.size >= strlen(SKAP_BLOCK_MAGIC) && starts_like(rest, SKAP_BLOCK_MAGIC)) {
        const skap_block_header *block = take(&rest, 1, sizeof *block, "Truncated");
        check(block->version == SKAP_BLOCK_VERSION, "UnsupportedVersion");
        check(block->file_length <= file.size, "Truncated");
        pack.others = take(&rest, block->record_count, sizeof *pack.others, "Truncated");
        pack.count += block->record_count;
    } else {
        check(pack.count > 0, "Truncated");
    }
    check(first_blob() >= file.size - rest.size, "OutOfBounds");
    for (uint64_t i = 0; i < pack.count; i++) {
        check(holds_range(file, entry_at(i).offset, entry_at(i).stored), "OutOfBounds");
    }
}

/* Repeats, and the audio records of music, are only there for Sparky. A real port would sort. */
static bool is_asset(uint64_t index) {
    entry e = entry_at(index);
    bool is_listed = true;
    for (uint64_t i = 0; i < pack.count; i++) {
        entry other = entry_at(i);
        if (strcmp((const char *)e.name, (const char *)other.name) != 0) continue;
        bool is_same = e.offset == other.offset && e.size == other.size && !memcmp(e.fields, other.fields, sizeof e.fields);
        check(e.kind != other.kind || is_same, "DuplicateName");
        if ((e.kind == other.kind && i < index) || (e.kind == SOUND && other.kind == MUSIC)) is_listed = false;
    }
    return is_listed;
}

static void describe(entry e, bytes file) {
    static const char *const kinds[] = {"image", "sound", "model", "shader", "music"};
    static const char *const fields[][4] = {
        {"width", "height", "mip_count", "format"},
        {"frame_count", "sample_rate", "bits_per_sample", "channels"},
    };
    json_open(NULL, '{');
    json_text("kind", kinds[e.kind], strlen(kinds[e.kind]));
    json_text("name", e.name, strlen((const char *)e.name));
    for (int i = 0; e.kind <= SOUND && i < 4; i++) json_number(fields[e.kind][i], e.fields[i]);
    json_hex("data", file.at + e.offset, e.size);
    json_close('}');
}

void read_skap(bytes file) {
    check(starts_like(file, SKAP_MAGIC), "BadMagic");
    bytes rest = file;
    pack.header = take(&rest, 1, sizeof *pack.header, "Truncated");
    check(pack.header->version == SKAP_VERSION, "UnsupportedVersion");
    const char *fault = attempt(find_tables, file);
    uint64_t stamp = pack.header->build_version;
    bool has_14_digits = stamp >= UINT64_C(10000000000000) && stamp < UINT64_C(100000000000000);
    check(!fault, has_14_digits ? "CarbonDialect" : fault);

    json_open(NULL, '{');
    json_number("build_version", stamp);
    json_open("assets", '[');
    for (uint64_t i = 0; i < pack.count; i++) {
        if (is_asset(i)) describe(entry_at(i), file);
    }
    json_close(']');
    json_close('}');
}
