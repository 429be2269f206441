#include "policy/safetensors.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie");

static const char METADATA[] = "__metadata__";

static su_word shape_text(const su_tensor *tensor) {
    su_word word;
    if (tensor->columns)
        snprintf(word.text, sizeof word.text, "[%zu,%zu]", tensor->rows, tensor->columns);
    else
        snprintf(word.text, sizeof word.text, "[%zu]", tensor->rows);
    return word;
}

static int append_json(const char *bytes, size_t length, void *file) {
    su_text_append(file, bytes, length);
    return 0;
}

void su_safetensors_write(su_text *file, const json_t *metadata, const su_tensor *tensors,
                          size_t count) {
    uint64_t header_size = 0;
    const size_t start = file->length;
    su_text_append(file, &header_size, sizeof header_size);
    su_text_printf(file, "{\"%s\":", METADATA);
    if (json_dump_callback(metadata, append_json, file, JSON_COMPACT) != 0)
        file->failed = true;
    for (size_t i = 0, begin = 0; i < count; i++) {
        const size_t end = begin + su_tensor_size(&tensors[i]) * sizeof(float);
        su_text_printf(file, ",\"%s\":{\"dtype\":\"F32\",\"shape\":%s,\"data_offsets\":[%zu,%zu]}",
                       tensors[i].name, shape_text(&tensors[i]).text, begin, end);
        begin = end;
    }
    // Spaces align the data, for readers that map the file.
    su_text_printf(file, "}%*s", (int)((start - file->length - 1) % 8), "");
    if (file->failed)
        return;
    header_size = file->length - start - sizeof header_size;
    memcpy(file->bytes + start, &header_size, sizeof header_size);
    for (size_t i = 0; i < count; i++)
        su_text_append(file, tensors[i].values, su_tensor_size(&tensors[i]) * sizeof(float));
}

static bool check_metadata(json_t *metadata, su_error *error) {
    if (metadata && !json_is_object(metadata))
        return su_fail(error, SU_FAILED, "the metadata is not a JSON object");
    const char *key;
    json_t *value;
    json_object_foreach (metadata, key, value)
        if (!json_is_string(value))
            return su_fail(error, SU_FAILED, "the metadata '%.64s' is not a string", key);
    return true;
}

bool su_safetensors_open(su_safetensors *file, const void *bytes, size_t size, su_error *error) {
    *file = (su_safetensors){0};
    uint64_t header_size;
    if (size == 0)
        return su_fail(error, SU_FAILED, "the file is empty");
    if (size <= sizeof header_size)
        return su_fail(error, SU_FAILED, "truncated, or not a safetensors file: it has %zu bytes",
                       size);
    memcpy(&header_size, bytes, sizeof header_size);
    const char *header = (const char *)bytes + sizeof header_size;
    const size_t rest = size - sizeof header_size;
    if (header[0] != '{' || header_size > UINT32_MAX)
        return su_fail(error, SU_FAILED, "not a safetensors file");
    if (header_size > SU_MAX_TENSOR_HEADER)
        return su_fail(error, SU_FAILED, "the header has %" PRIu64 " bytes; the limit is %d",
                       header_size, SU_MAX_TENSOR_HEADER);
    if (header_size > rest)
        return su_fail(error, SU_FAILED,
                       "truncated: %zu of the header's %" PRIu64 " bytes are here", rest,
                       header_size);
    json_error_t cause;
    file->header = json_loadb(header, header_size, JSON_REJECT_DUPLICATES, &cause);
    if (!file->header)
        return su_fail(error, SU_FAILED, "the header is damaged: %s", cause.text);
    file->metadata = json_object_get(file->header, METADATA);
    file->data = header + header_size;
    file->data_size = rest - header_size;
    return check_metadata(file->metadata, error);
}

void su_safetensors_close(su_safetensors *file) {
    json_decref(file->header);
    *file = (su_safetensors){0};
}

bool su_safetensors_has(const su_safetensors *file, const char *name) {
    return json_object_get(file->header, name);
}

static bool read_shape(su_tensor *tensor, const json_t *shape, su_error *error) {
    const size_t rank = json_array_size(shape);
    size_t length[2] = {0};
    if (rank < 1 || rank > 2)
        return su_fail(error, SU_FAILED, "the tensor '%s' has %zu dimensions, not 1 or 2",
                       tensor->name, rank);
    for (size_t i = 0; i < rank; i++) {
        const json_int_t value = json_integer_value(json_array_get(shape, i));
        if (value < 1 || value > INT32_MAX)
            return su_fail(error, SU_FAILED, "the tensor '%s' has an empty or impossible shape",
                           tensor->name);
        length[i] = (size_t)value;
    }
    tensor->rows = length[0];
    tensor->columns = length[1];
    return true;
}

// The same as measuring, and says where the data begin.
static bool locate(size_t *offset, su_tensor *tensor, const su_safetensors *file, su_error *error) {
    const char *name = tensor->name, *type;
    json_t *entry = json_object_get(file->header, name), *shape;
    json_int_t begin, end;
    if (!entry)
        return su_fail(error, SU_FAILED, "the tensor '%s' is missing", name);
    if (json_unpack(entry, "{s:s,s:o,s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end) != 0)
        return su_fail(error, SU_FAILED, "the tensor '%s' needs a dtype, a shape and two offsets",
                       name);
    if (strcmp(type, "F32") != 0)
        return su_fail(error, SU_FAILED, "the tensor '%s' is %.16s, not F32", name, type);
    if (!read_shape(tensor, shape, error))
        return false;
    if (begin < 0 || end < begin || (size_t)(end - begin) != su_tensor_size(tensor) * sizeof(float))
        return su_fail(error, SU_FAILED, "the offsets of the tensor '%s' do not fit its shape %s",
                       name, shape_text(tensor).text);
    if ((size_t)end > file->data_size)
        return su_fail(error, SU_FAILED, "truncated: the tensor '%s' ends past the end of the file",
                       name);
    *offset = (size_t)begin;
    return true;
}

bool su_safetensors_measure(su_tensor *tensor, const su_safetensors *file, su_error *error) {
    size_t offset;
    return locate(&offset, tensor, file, error);
}

static bool check_names(const su_tensor *tensors, size_t count, const su_safetensors *file,
                        su_error *error) {
    const char *name;
    json_t *entry;
    json_object_foreach (file->header, name, entry) {
        bool expected = entry == file->metadata;
        for (size_t i = 0; i < count; i++)
            expected |= strcmp(name, tensors[i].name) == 0;
        if (!expected)
            return su_fail(error, SU_FAILED, "the tensor '%.64s' does not belong here", name);
    }
    return true;
}

static json_int_t offset_of(const su_safetensors *file, const su_tensor *tensor, size_t end) {
    const json_t *entry = json_object_get(file->header, tensor->name);
    return json_integer_value(json_array_get(json_object_get(entry, "data_offsets"), end));
}

// For tensors that have all been located.
static bool check_layout(const su_tensor *tensors, size_t count, const su_safetensors *file,
                         su_error *error) {
    size_t used = 0;
    for (const su_tensor *a = tensors; a < tensors + count; a++) {
        used += su_tensor_size(a) * sizeof(float);
        for (const su_tensor *b = tensors; b < a; b++)
            if (offset_of(file, a, 0) < offset_of(file, b, 1) &&
                offset_of(file, b, 0) < offset_of(file, a, 1))
                return su_fail(error, SU_FAILED, "the tensors '%s' and '%s' overlap", b->name,
                               a->name);
    }
    return used == file->data_size ||
           su_fail(error, SU_FAILED, "%zu bytes belong to no tensor", file->data_size - used);
}

bool su_safetensors_read(const su_tensor *tensors, size_t count, const su_safetensors *file,
                         su_error *error) {
    for (const su_tensor *wanted = tensors; wanted < tensors + count; wanted++) {
        su_tensor found = *wanted;
        size_t offset;
        if (!locate(&offset, &found, file, error))
            return false;
        if (found.rows != wanted->rows || found.columns != wanted->columns)
            return su_fail(error, SU_FAILED, "the tensor '%s' is %s, where the others call for %s",
                           found.name, shape_text(&found).text, shape_text(wanted).text);
        memcpy(wanted->values, file->data + offset, su_tensor_size(wanted) * sizeof(float));
    }
    return check_names(tensors, count, file, error) && check_layout(tensors, count, file, error);
}
