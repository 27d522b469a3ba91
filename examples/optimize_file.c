/* Calls the C API: optimize_file_c IN.spv OUT.spv */
#include <satura/satura.h>
#include <stdio.h>
#include <stdlib.h>

static int fail(const char* cause) {
  fprintf(stderr, "error: %s\n", cause);
  return 1;
}

static uint32_t* read_words(const char* path, size_t* count) {
  FILE* file = fopen(path, "rb");
  if (!file) return NULL;
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  uint32_t* words = size > 0 ? malloc((size_t)size) : NULL;
  rewind(file);
  if (words) *count = fread(words, 4, (size_t)size / 4, file);
  fclose(file);
  return words;
}

static int write_words(const char* path, const uint32_t* words, size_t count) {
  FILE* file = fopen(path, "wb");
  const int is_written = file && fwrite(words, 4, count, file) == count;
  return file && fclose(file) == 0 && is_written ? 0 : fail("cannot write the output");
}

int main(int argc, char** argv) {
  if (argc != 3) return fail("usage: optimize_file_c IN.spv OUT.spv");
  size_t count = 0;
  uint32_t* words = read_words(argv[1], &count);
  if (!words) return fail("cannot read the input");

  const char* flags[] = {"-O"};
  satura_result* result = satura_optimize(words, count, flags, 1);
  free(words);
  if (satura_result_status(result) == SATURA_UNCHANGED)
    fprintf(stderr, "warning: %s\n", satura_result_message(result));
  const int status = satura_result_words(result)
                         ? write_words(argv[2], satura_result_words(result), satura_result_word_count(result))
                         : fail(satura_result_message(result));
  satura_result_destroy(result);
  return status;
}
