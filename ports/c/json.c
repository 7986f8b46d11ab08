/* JSON output. It is held back until the whole file has passed its checks. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "reader.h"

enum { LONGEST_PIECE = 64 };

static char *output;
static size_t used, capacity;

static void put(const char *format, ...) {
    if (capacity - used < LONGEST_PIECE) {
        capacity = 2 * capacity + LONGEST_PIECE;
        char *larger = realloc(output, capacity);
        if (!larger) abort();
        output = larger;
    }
    va_list arguments;
    va_start(arguments, format);
    used += (size_t)vsnprintf(output + used, LONGEST_PIECE, format, arguments);
    va_end(arguments);
}

static void start_value(const char *key) {
    if (used > 0 && !strchr("[{", output[used - 1])) put(",");
    if (key) put("\"%s\":", key);
}

void json_open(const char *key, char bracket) {
    start_value(key);
    put("%c", bracket);
}

void json_close(char bracket) { put("%c", bracket); }

void json_null(const char *key) {
    start_value(key);
    put("null");
}

void json_number(const char *key, uint64_t value) {
    start_value(key);
    put("%" PRIu64, value);
}

void json_float(const char *key, float value) {
    start_value(key);
    put(isfinite(value) ? "%.17g" : "null", (double)value);
}

void json_text(const char *key, const void *text, size_t length) {
    json_open(key, '"');
    for (const uint8_t *at = text; length-- > 0; at++) {
        put(*at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    }
    json_close('"');
}

void json_hex(const char *key, const uint8_t *data, uint64_t size) {
    json_open(key, '"');
    for (uint64_t i = 0; i < size; i++) put("%02x", data[i]);
    json_close('"');
}

void json_discard(void) { used = 0; }

bool json_print(void) { return puts(output) >= 0 && fflush(stdout) == 0; }
