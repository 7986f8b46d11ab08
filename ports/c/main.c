/* Usage: reader FILE. Prints the file's contents, or its error, as the contract's JSON. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "reader.h"

static jmp_buf *on_failure;
static const char *failure;

const char *attempt(void (*reader)(bytes), bytes file) {
    jmp_buf here, *outer = on_failure;
    on_failure = &here;
    if (setjmp(here) == 0) {
        reader(file);
        failure = NULL;
    } else {
        json_discard();
    }
    on_failure = outer;
    return failure;
}

void check(bool holds, const char *kind) {
    if (!holds) {
        failure = kind;
        longjmp(*on_failure, 1);
    }
}

const void *take(bytes *rest, uint64_t count, size_t size, const char *kind) {
    check(count <= rest->size / size, kind);
    const uint8_t *items = rest->at;
    *rest = (bytes){items + count * size, rest->size - count * size};
    return items;
}

bool holds_range(bytes whole, uint64_t offset, uint64_t size) {
    return offset <= whole.size && size <= whole.size - offset;
}

bool starts_like(bytes file, const char *magic) {
    return memcmp(file.at, magic, file.size < strlen(magic) ? file.size : strlen(magic)) == 0;
}

size_t text_length(const uint8_t *field, size_t size, const char *kind) {
    const uint8_t *end = memchr(field, 0, size);
    check(end != NULL, kind);
    return (size_t)(end - field);
}

size_t utf8_length(const uint8_t *text, size_t length) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    size_t done = 0;
    while (done < length) {
        uint32_t code = text[done];
        size_t more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc0 ? 1 : 0;
        if ((code & 0xc0) == 0x80 || code >= 0xf8 || more >= length - done) return done;
        code &= 0x7fu >> more;
        for (size_t i = 1; i <= more; i++) {
            if ((text[done + i] & 0xc0) != 0x80) return done;
            code = code << 6 | (text[done + i] & 0x3fu);
        }
        if (code < least[more] || code > 0x10ffff || code >> 11 == 0xd800 >> 11) return done;
        done += more + 1;
    }
    return done;
}

bool is_name(const uint8_t *field, size_t size) {
    size_t length = memchr(field, 0, size) ? strlen((const char *)field) : 0;
    return length > 0 && utf8_length(field, length) == length;
}

uint32_t crc32(uint32_t earlier, const void *data, uint64_t size) {
    uint32_t crc = ~earlier;
    for (const uint8_t *at = data; size-- > 0; at++) {
        crc ^= *at;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

static uint8_t *read_file(const char *path, uint64_t *size) {
    FILE *stream = fopen(path, "rb");
    if (!stream) return NULL;
    long length = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    uint8_t *data = length < 0 ? NULL : malloc(length ? (size_t)length : 1);
    rewind(stream);
    if (data && fread(data, 1, (size_t)length, stream) != (size_t)length) {
        free(data);
        data = NULL;
    }
    fclose(stream);
    *size = (uint64_t)length;
    return data;
}

int main(int argc, char **argv) {
    const char *suffix = argc == 2 ? strrchr(argv[1], '.') : NULL;
    void (*reader)(bytes) = !suffix                          ? NULL
                            : strcmp(suffix, ".assets") == 0 ? read_assets
                            : strcmp(suffix, ".rpack") == 0  ? read_rpack
                            : strcmp(suffix, ".skap") == 0   ? read_skap
                                                             : NULL;
    if (!reader) {
        fputs("usage: reader FILE.assets | FILE.rpack | FILE.skap\n", stderr);
        return 2;
    }
    uint64_t size = 0;
    uint8_t *data = read_file(argv[1], &size);
    if (!data) {
        perror(argv[1]);
        return 1;
    }
    const char *kind = attempt(reader, (bytes){data, size});
    free(data);
    if (kind) {
        json_open(NULL, '{');
        json_text("error", kind, strlen(kind));
        json_close('}');
    }
    return json_print() ? 0 : 1;
}
