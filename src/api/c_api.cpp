#include <algorithm>
#include <new>
#include <optional>

#include "satura/link.h"
#include "satura/optimizer.h"
#include "satura/satura.h"

struct satura_result {
  satura::Result result;
};

struct satura_prepared {
  satura_result first;
  std::optional<satura::PreparedModule> module;  // None if the flags are wrong.
};

struct satura_linked {
  satura_result whole, missing;
  std::vector<satura_result> stages;
  std::vector<satura::VaryingChange> changes;  // They hold the names.
  std::vector<satura_varying> varyings;
};

namespace {

#include "version.inc"

using satura::Status;

static_assert(SATURA_OPTIMIZED == static_cast<int>(Status::optimized) &&
              SATURA_UNCHANGED == static_cast<int>(Status::unchanged) &&
              SATURA_INVALID_INPUT == static_cast<int>(Status::invalid_input) &&
              SATURA_OUT_OF_MEMORY == static_cast<int>(Status::out_of_memory) &&
              SATURA_INTERNAL_ERROR == static_cast<int>(Status::internal_error) &&
              SATURA_INVALID_OPTIONS == static_cast<int>(Status::invalid_options));

static_assert(SATURA_VARYING_KEPT == static_cast<int>(satura::VaryingFate::kept) &&
              SATURA_VARYING_UNUSED == static_cast<int>(satura::VaryingFate::unused) &&
              SATURA_VARYING_CONSTANT == static_cast<int>(satura::VaryingFate::constant) &&
              SATURA_VARYING_REPEATED == static_cast<int>(satura::VaryingFate::repeated));

// A null array is an empty one, whatever its count.
template <class Element>
std::span<const Element> view(const Element* first, size_t count) {
  return {first, first != nullptr ? count : 0};
}

bool has_null(const char* const* texts, size_t count) {
  return count > 0 && (texts == nullptr || std::count(texts, texts + count, nullptr) > 0);
}

satura::ParsedFlags parse(const char* const* flags, size_t count) {
  if (has_null(flags, count)) return {.error = "a flag is null"};
  return satura::parse_flags(std::vector<std::string>(flags, flags + count));
}

}  // namespace

satura_result* satura_optimize(const uint32_t* words, size_t word_count, const char* const* flags,
                               size_t flag_count) try {
  const satura::ParsedFlags parsed = parse(flags, flag_count);
  if (!parsed.error.empty()) return new satura_result{{Status::invalid_options, parsed.error}};
  return new satura_result{satura::optimize(view(words, word_count), parsed.options)};
} catch (const std::bad_alloc&) {
  return nullptr;
}

satura_status satura_result_status(const satura_result* result) {
  return result != nullptr ? static_cast<satura_status>(result->result.status) : SATURA_OUT_OF_MEMORY;
}

const uint32_t* satura_result_words(const satura_result* result) {
  return result != nullptr && !result->result.words.empty() && result->result.ok()
             ? result->result.words.data()
             : nullptr;
}

size_t satura_result_word_count(const satura_result* result) {
  return result != nullptr ? result->result.words.size() : 0;
}

const char* satura_result_message(const satura_result* result) {
  return result != nullptr ? result->result.message.c_str() : "out of memory";
}

const char* satura_result_warning(const satura_result* result, size_t index) {
  return result != nullptr && index < result->result.warnings.size() ? result->result.warnings[index].c_str()
                                                                     : nullptr;
}

void satura_result_destroy(satura_result* result) { delete result; }

satura_prepared* satura_prepare(const uint32_t* words, size_t word_count, const char* const* flags,
                                size_t flag_count) try {
  const satura::ParsedFlags parsed = parse(flags, flag_count);
  if (!parsed.error.empty()) return new satura_prepared{{{Status::invalid_options, parsed.error}}};
  satura::PreparedModule module(view(words, word_count), parsed.options);
  return new satura_prepared{{module.result()}, std::move(module)};
} catch (const std::bad_alloc&) {
  return nullptr;
}

const satura_result* satura_prepared_result(const satura_prepared* prepared) {
  return prepared != nullptr ? &prepared->first : nullptr;
}

satura_result* satura_specialize(const satura_prepared* prepared, const satura_specialization_entry* entries,
                                 size_t entry_count, const void* data, size_t data_size) try {
  if (prepared == nullptr) return nullptr;
  if (!prepared->module) return new satura_result(prepared->first);
  std::vector<satura::SpecializationEntry> own;
  for (const satura_specialization_entry& entry : view(entries, entry_count))
    own.push_back({entry.constant_id, entry.offset, entry.size});
  return new satura_result{
      prepared->module->specialize(own, view(static_cast<const std::byte*>(data), data_size))};
} catch (const std::bad_alloc&) {
  return nullptr;
}

satura_result* satura_specialize_text(const satura_prepared* prepared, const uint32_t* constant_ids,
                                      const char* const* values, size_t count) try {
  if (prepared == nullptr) return nullptr;
  if (!prepared->module) return new satura_result(prepared->first);
  if (has_null(values, count) || (count > 0 && constant_ids == nullptr))
    return new satura_result{{Status::invalid_options, "a constant or its value is null"}};
  std::vector<satura::ConstantValue> own(count);
  for (size_t i = 0; i < count; ++i) own[i] = {constant_ids[i], values[i]};
  return new satura_result{prepared->module->specialize(own)};
} catch (const std::bad_alloc&) {
  return nullptr;
}

void satura_prepared_destroy(satura_prepared* prepared) { delete prepared; }

satura_linked* satura_link(const satura_stage* stages, size_t stage_count, const char* const* flags,
                           size_t flag_count) try {
  std::vector<satura::Stage> own;
  for (const satura_stage& stage : view(stages, stage_count))
    own.push_back({view(stage.words, stage.word_count), stage.name != nullptr ? stage.name : ""});
  const satura::ParsedFlags parsed = parse(flags, flag_count);
  satura::LinkResult result = parsed.error.empty()
                                  ? satura::link(own, parsed.options)
                                  : satura::LinkResult{Status::invalid_options, parsed.error};
  auto linked = std::make_unique<satura_linked>();
  linked->whole = {{result.status, result.message}};
  linked->missing =
      result.ok() ? satura_result{{Status::invalid_options, "there is no such stage"}} : linked->whole;
  for (satura::Result& stage : result.stages) linked->stages.push_back({std::move(stage)});
  linked->changes = std::move(result.varyings);
  for (const satura::VaryingChange& change : linked->changes) {
    linked->varyings.push_back({change.name.c_str(), change.writer, change.reader, change.location,
                                change.component, change.component_count, change.new_location,
                                change.new_component, static_cast<satura_varying_fate>(change.fate)});
  }
  return linked.release();
} catch (const std::bad_alloc&) {
  return nullptr;
}

const satura_result* satura_linked_result(const satura_linked* linked) {
  return linked != nullptr ? &linked->whole : nullptr;
}

const satura_result* satura_linked_stage(const satura_linked* linked, size_t index) {
  if (linked == nullptr) return nullptr;
  return index < linked->stages.size() ? &linked->stages[index] : &linked->missing;
}

const satura_varying* satura_linked_varying(const satura_linked* linked, size_t index) {
  return linked != nullptr && index < linked->varyings.size() ? &linked->varyings[index] : nullptr;
}

void satura_linked_destroy(satura_linked* linked) { delete linked; }

const char* satura_version() { return kVersion; }
