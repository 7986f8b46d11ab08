/* docs/formats/rpack.md */
#include "reader.h"

typedef struct {
    bytes file;
    const rpack_record *records;
    uint32_t count;
    uint64_t end;
} directory;

static const rpack_seal *find_seal(directory d) {
    bool is_data = d.count > 0 && (d.records[0].offset == 0 || d.records[0].offset == d.end);
    if (is_data || !holds_range(d.file, d.end, sizeof(rpack_seal))) return NULL;
    const rpack_seal *seal = (const void *)(d.file.at + d.end);
    size_t from = sizeof seal->magic, to = offsetof(rpack_seal, own_crc);
    bool has_magic = memcmp(seal->magic, RPACK_SEAL_MAGIC, from) == 0;
    bool has_crc = crc32(crc32(0, RPACK_SEAL_MAGIC, from), d.file.at + d.end + from, to - from) == seal->own_crc;
    if (has_magic && has_crc) {
        check(seal->file_len <= d.file.size, "CutOff");
        return seal;
    }
    check(has_magic == has_crc, "DamagedChecksums");
    return NULL;
}

static const rpack_sums *check_sums(directory d, const rpack_seal *seal) {
    bytes rest = {(const uint8_t *)(seal + 1), d.file.size - d.end - sizeof *seal};
    const rpack_sums *sums = take(&rest, d.count, sizeof *sums, "CutOff");
    check(crc32(0, sums, d.count * sizeof *sums) == seal->table_crc, "DamagedChecksums");
    for (uint32_t i = 0; i < d.count; i++) {
        check(crc32(0, &d.records[i], sizeof *d.records) == sums[i].record_crc, "DamagedRecord");
    }
    check(crc32(0, d.file.at, d.end) == seal->directory_crc, "DamagedChecksums");
    return sums;
}

/* Whether the entries cover the bytes after the directory from offset 0, without gap or overlap. */
static bool counts_from_blob(directory d) {
    uint64_t reached = 0;
    uint32_t unplaced = 0;
    for (uint32_t i = 0; i < d.count; i++) unplaced += d.records[i].size > 0;
    for (uint32_t i = 0, misses = 0; misses < d.count; i = (i + 1) % d.count) {
        const rpack_record *record = &d.records[i];
        bool is_next = record->size > 0 && record->offset == reached && record->size <= UINT64_MAX - reached;
        reached += is_next ? record->size : 0;
        unplaced -= is_next;
        misses = is_next ? 0 : misses + 1;
    }
    return unplaced == 0 && reached > 0 && reached >= d.file.size - d.end;
}

static const char *find_fault(directory d, uint64_t base) {
    bytes counted = {d.file.at + base, d.file.size - base};
    bool is_inside = false, is_past = false;
    for (const rpack_record *record = d.records; record < d.records + d.count; record++) {
        if (!is_name(record->path, sizeof record->path)) return "BadPath";
        is_inside |= record->size > 0 && record->offset < d.end - base;
        is_past |= !holds_range(counted, record->offset, record->size);
    }
    return is_inside ? "InsideDirectory" : is_past ? "PastEnd" : NULL;
}

static bool is_later_format(directory d, bool has_fault) {
    if (d.count == 0 || !holds_range(d.file, sizeof(rpack_header), sizeof(rpack_later_record))) return false;
    const rpack_later_record *first = (const void *)d.records;
    bool is_plausible = first->compression == 0 ? first->stored_size == first->record.size
                                                : first->compression == 1 && first->stored_size <= d.file.size;
    uint64_t offset = first->record.offset, end = sizeof(rpack_header) + d.count * (uint64_t)sizeof *first;
    uint64_t padded_end = sizeof(rpack_header) + d.count * UINT64_C(288);
    return is_plausible && (offset == end || offset == padded_end || (has_fault && offset > end));
}

void read_rpack(bytes file) {
    check(starts_like(file, RPACK_MAGIC), "NotAPack");
    bytes rest = file;
    const rpack_header *header = take(&rest, 1, sizeof *header, "CutOff");
    check(header->version == RPACK_VERSION, "UnsupportedVersion");
    const rpack_record *records = take(&rest, header->count, sizeof *records, "CutOff");
    directory d = {file, records, header->count, file.size - rest.size};

    const rpack_seal *seal = find_seal(d);
    const rpack_sums *sums = seal && seal->version == RPACK_SEAL_VERSION ? check_sums(d, seal) : NULL;
    uint64_t base = counts_from_blob(d) ? d.end : 0;
    const char *fault = find_fault(d, base);
    check(seal || !is_later_format(d, fault != NULL), "LaterEntryFormat");
    check(!fault, fault);

    json_open(NULL, '{');
    json_open("entries", '[');
    for (uint32_t i = 0; i < d.count; i++) {
        json_open(NULL, '{');
        json_text("path", records[i].path, strlen((const char *)records[i].path));
        json_number("offset", base + records[i].offset);
        sums ? json_number("crc32", sums[i].data_crc) : json_null("crc32");
        json_hex("data", file.at + base + records[i].offset, records[i].size);
        json_close('}');
    }
    json_close(']');
    json_close('}');
}
