/* What the three readers share. Each checks a whole file and describes it as JSON. */
#ifndef READER_H
#define READER_H

#include <stdbool.h>
#include <string.h>

#include "lysa_formats.h"

typedef struct {
    const uint8_t *at;
    uint64_t size;
} bytes;

void read_assets(bytes file);
void read_rpack(bytes file);
void read_skap(bytes file);

/* Runs `reader`. Returns NULL, or the kind of the first check that failed. Calls may nest. */
const char *attempt(void (*reader)(bytes), bytes file);
void check(bool holds, const char *kind);
/* Removes `count` items from the start of `rest`. */
const void *take(bytes *rest, uint64_t count, size_t size, const char *kind);
bool holds_range(bytes whole, uint64_t offset, uint64_t size);
/* Whether the file starts with `magic`, or with as much of it as it has room for. */
bool starts_like(bytes file, const char *magic);
/* The bytes before a field's NUL, and the longest start of those that is UTF-8. */
size_t text_length(const uint8_t *field, size_t size, const char *kind);
size_t utf8_length(const uint8_t *text, size_t length);
bool is_name(const uint8_t *field, size_t size);
/* `earlier` is that of the bytes before, or 0. */
uint32_t crc32(uint32_t earlier, const void *data, uint64_t size);

/* JSON output, which a failed attempt discards. `key` is NULL inside a list. */
void json_open(const char *key, char bracket);
void json_close(char bracket);
void json_null(const char *key);
void json_number(const char *key, uint64_t value);
void json_float(const char *key, float value);
void json_text(const char *key, const void *text, size_t length);
void json_hex(const char *key, const uint8_t *data, uint64_t size);
void json_discard(void);
bool json_print(void);

#endif
