/* The images of an .assets file: docs/formats/assets.md */
#include "assets.h"

typedef struct {
    uint64_t rows, row_bytes, pitch;
} layout;

/* Its VkFormat plus 65,536. Each block size comes twice, linear and sRGB. */
enum { FIRST_ASTC = 0x10000 + 157, LAST_ASTC = 0x10000 + 184 };
static const uint8_t astc_blocks[][2] = {{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                         {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};

static bool is_astc(uint32_t format) { return format >= FIRST_ASTC && format <= LAST_ASTC; }

static uint64_t block_side(uint32_t format, int axis) {
    return is_astc(format) ? astc_blocks[(format - FIRST_ASTC) / 2][axis] : format >= ASSETS_FORMAT_BC1 ? 4 : 1;
}

/* The bytes in a block or a pixel, or 0 for an unknown format. */
static uint64_t unit_bytes(uint32_t format) {
    switch (format) {
    case ASSETS_FORMAT_R8: return 1;
    case ASSETS_FORMAT_RG8: return 2;
    case ASSETS_FORMAT_RGBA8:
    case ASSETS_FORMAT_RGBA8_SRGB:
    case ASSETS_FORMAT_BGRA8:
    case ASSETS_FORMAT_BGRA8_SRGB: return 4;
    case ASSETS_FORMAT_RGBA16_FLOAT:
    case ASSETS_FORMAT_BC1:
    case ASSETS_FORMAT_BC1_SRGB:
    case ASSETS_FORMAT_BC4:
    case ASSETS_FORMAT_BC4_SIGNED: return 8;
    case ASSETS_FORMAT_RGBA32_FLOAT: return 16;
    default: return is_astc(format) || (format >= ASSETS_FORMAT_BC2 && format <= ASSETS_FORMAT_BC7_SRGB) ? 16 : 0;
    }
}

static layout level_layout(const assets_pixels *image, uint32_t level, row_pitch rule) {
    uint64_t side = block_side(image->format, 0), tall = block_side(image->format, 1), unit = unit_bytes(image->format);
    uint64_t width = image->width >> level, height = image->height >> level;
    uint64_t row_bytes = (width ? (width + side - 1) / side : 1) * unit;
    uint64_t multiple = rule == TIGHT ? 1 : rule == VULKAN && side == 4 && unit == 8 ? 128 : 256;
    return (layout){height ? (height + tall - 1) / tall : 1, row_bytes, (row_bytes + multiple - 1) / multiple * multiple};
}

static bool fits(const assets_pixels *image, const assets_mip *mips, row_pitch rule, bool exactly) {
    for (uint32_t level = 0; level < image->level_count; level++) {
        layout l = level_layout(image, level, rule);
        uint64_t start = mips[level].offset, end = image->data_size;
        for (uint32_t other = 0; other < image->level_count; other++) {
            if (mips[other].offset > start && mips[other].offset < end) end = mips[other].offset;
        }
        if (start > end || l.row_bytes > end - start) return false;
        if (l.rows - 1 > (end - start - l.row_bytes) / l.pitch) return false;
        if (exactly && mips[level].size != l.pitch * l.rows) return false;
    }
    return true;
}

static row_pitch infer_pitch(const assets_pixels *image, const assets_mip *mips) {
    for (row_pitch rule = VULKAN; rule <= TIGHT; rule++) {
        if (fits(image, mips, rule, true)) return rule;
    }
    return fits(image, mips, VULKAN, false) ? VULKAN : TIGHT;
}

void describe_pixels(const assets_pixels *image, const assets_mip *mips, bytes data, row_pitch rule) {
    uint32_t levels = image->level_count;
    check(image->width > 0 && image->height > 0, "BadImage");
    check(levels > 0 && levels <= 32 && (image->width | image->height) >> (levels - 1) > 0, "BadImage");
    check(holds_range(data, image->data_offset, image->data_size), "Truncated");
    if (unit_bytes(image->format) == 0) {
        levels = 0;
    } else {
        if (rule == UNTAGGED) rule = infer_pitch(image, mips);
        check(fits(image, mips, rule, false), "BadImage");
    }

    json_number("format", image->format);
    json_number("width", image->width);
    json_number("height", image->height);
    json_open("levels", '[');
    for (uint32_t level = 0; level < levels; level++) {
        layout l = level_layout(image, level, rule);
        const uint8_t *start = data.at + image->data_offset + mips[level].offset;
        json_open(NULL, '{');
        json_number("pitch", l.pitch);
        json_open("rows", '[');
        for (uint64_t row = 0; row < l.rows; row++) json_hex(NULL, start + row * l.pitch, l.row_bytes);
        json_close(']');
        json_close('}');
    }
    json_close(']');
}
