/* satura's C API. Every function is safe to call from several threads at once, and none aborts or exits. */
#ifndef SATURA_SATURA_H
#define SATURA_SATURA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using) */
typedef enum satura_status {
  SATURA_OPTIMIZED = 0,
  SATURA_UNCHANGED = 1, /* satura cannot represent the module, so the words are the input. */
  SATURA_INVALID_INPUT = 2,
  SATURA_OUT_OF_MEMORY = 3,
  SATURA_INTERNAL_ERROR = 4,
  SATURA_INVALID_OPTIONS = 5
} satura_status;

/* Null stands for a result whose status is SATURA_OUT_OF_MEMORY, and every function takes it. */
typedef struct satura_result satura_result;
typedef struct satura_prepared satura_prepared;

/* Laid out like VkSpecializationMapEntry. */
typedef struct satura_specialization_entry {
  uint32_t constant_id;
  uint32_t offset;
  size_t size;
} satura_specialization_entry;
/* NOLINTEND(modernize-use-using) */

/* The flags are those of satura-opt, such as "-O", except those that name files or print. */
satura_result* satura_optimize(const uint32_t* words, size_t word_count, const char* const* flags,
                               size_t flag_count);

/* What these return lives as long as the result. */
satura_status satura_result_status(const satura_result* result);
/* Null if there is no module. */
const uint32_t* satura_result_words(const satura_result* result);
size_t satura_result_word_count(const satura_result* result);
/* The cause, for every status but SATURA_OPTIMIZED. Never null. */
const char* satura_result_message(const satura_result* result);
/* Null past the last one. */
const char* satura_result_warning(const satura_result* result, size_t index);
void satura_result_destroy(satura_result* result);

/* Optimizes a module as far as it can be without the values of its specialization constants. */
satura_prepared* satura_prepare(const uint32_t* words, size_t word_count, const char* const* flags,
                                size_t flag_count);
/* Takes the two arrays of a VkSpecializationInfo. Repeats a failure of satura_prepare. */
satura_result* satura_specialize(const satura_prepared* prepared, const satura_specialization_entry* entries,
                                 size_t entry_count, const void* data, size_t data_size);
void satura_prepared_destroy(satura_prepared* prepared);

/* Such as "0.1.0". */
const char* satura_version(void);

#ifdef __cplusplus
}
#endif

#endif
