/* satura's C API. Every function is safe to call from several threads at once, and none aborts or exits. */
#ifndef SATURA_SATURA_H
#define SATURA_SATURA_H

#include <stddef.h>
#include <stdint.h>

#include "satura/export.h"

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

typedef struct satura_linked satura_linked;

typedef struct satura_stage {
  const uint32_t* words;
  size_t word_count;
  const char* name; /* For messages. May be null. */
} satura_stage;

typedef enum satura_varying_fate {
  SATURA_VARYING_KEPT = 0,
  SATURA_VARYING_UNUSED = 1,
  SATURA_VARYING_CONSTANT = 2,
  SATURA_VARYING_REPEATED = 3
} satura_varying_fate;

/* See VaryingChange in satura/link.h. */
typedef struct satura_varying {
  const char* name;
  uint32_t writer, reader, location, component, component_count, new_location, new_component;
  satura_varying_fate fate;
} satura_varying;
/* NOLINTEND(modernize-use-using) */

/* The flags are those of satura-opt, such as "-O", except those that name files or print. */
SATURA_API satura_result* satura_optimize(const uint32_t* words, size_t word_count, const char* const* flags,
                                          size_t flag_count);

/* What these return lives as long as the result. */
SATURA_API satura_status satura_result_status(const satura_result* result);
/* Null if there is no module. */
SATURA_API const uint32_t* satura_result_words(const satura_result* result);
SATURA_API size_t satura_result_word_count(const satura_result* result);
/* The cause, for every status but SATURA_OPTIMIZED. Never null. */
SATURA_API const char* satura_result_message(const satura_result* result);
/* Null past the last one. */
SATURA_API const char* satura_result_warning(const satura_result* result, size_t index);
SATURA_API void satura_result_destroy(satura_result* result);

/* Optimizes a module as far as it can be without the values of its specialization constants. */
SATURA_API satura_prepared* satura_prepare(const uint32_t* words, size_t word_count, const char* const* flags,
                                           size_t flag_count);
/* The module before it is specialized, or why there is none. It lives as long as `prepared`. */
SATURA_API const satura_result* satura_prepared_result(const satura_prepared* prepared);
/* Takes the two arrays of a VkSpecializationInfo. Repeats a failure of satura_prepare. */
SATURA_API satura_result* satura_specialize(const satura_prepared* prepared,
                                            const satura_specialization_entry* entries, size_t entry_count,
                                            const void* data, size_t data_size);
/* The same, with values that are checked against the constants' types: "true", "-3", "0x10" or "0.5". */
SATURA_API satura_result* satura_specialize_text(const satura_prepared* prepared,
                                                 const uint32_t* constant_ids, const char* const* values,
                                                 size_t count);
SATURA_API void satura_prepared_destroy(satura_prepared* prepared);

/* Optimizes the stages of one graphics pipeline together. Takes them in any order. */
SATURA_API satura_linked* satura_link(const satura_stage* stages, size_t stage_count,
                                      const char* const* flags, size_t flag_count);
/* What these return lives as long as `linked`. The first has the status and the message of the whole, and no
   words. If there are modules, the second has those, by their positions among the arguments; for any other
   position it has a failure. */
SATURA_API const satura_result* satura_linked_result(const satura_linked* linked);
SATURA_API const satura_result* satura_linked_stage(const satura_linked* linked, size_t index);
/* Null past the last one. */
SATURA_API const satura_varying* satura_linked_varying(const satura_linked* linked, size_t index);
SATURA_API void satura_linked_destroy(satura_linked* linked);

/* Such as "0.1.0". */
SATURA_API const char* satura_version(void);

#ifdef __cplusplus
}
#endif

#endif
